<?xml version="1.0"?>
<!-- A made-up vehicle with each of UUV Simulator's kinds of thruster. -->
<robot name="rov">
  <link name="rov/base_link">
    <inertial><mass value="50"/><inertia ixx="3" ixy="0.1" ixz="0.2" iyy="4" iyz="0.3" izz="5"/></inertial>
  </link>
  <link name="rov/mount"/>
  <link name="rov/thruster_0"/>
  <link name="rov/thruster_1"/>
  <link name="rov/thruster_2"/>
  <joint name="mount" type="fixed">
    <parent link="rov/base_link"/><child link="rov/mount"/><origin xyz="-0.5 0 0" rpy="0 0 1.5707963"/>
  </joint>
  <joint name="t0" type="continuous">
    <parent link="rov/mount"/><child link="rov/thruster_0"/><origin xyz="0.3 0 0" rpy="0 0 -1.5707963"/>
  </joint>
  <joint name="t1" type="continuous">
    <parent link="rov/base_link"/><child link="rov/thruster_1"/><origin xyz="-0.5 -0.3 0"/><axis xyz="1 0 0"/>
  </joint>
  <joint name="t2" type="continuous">
    <parent link="rov/base_link"/><child link="rov/thruster_2"/><origin xyz="0 0 0.2" rpy="0 -1.5707963 0"/>
  </joint>
  <gazebo>
    <plugin name="uuv_plugin" filename="libuuv_underwater_object_ros_plugin.so">
      <fluid_density>1000</fluid_density>
      <link name="rov/base_link">
        <volume>0.05</volume>
        <center_of_buoyancy>0 0.01 0.1</center_of_buoyancy>
        <hydrodynamic_model>
          <type>fossen</type>
          <added_mass>
            10 0 0 0 1 0
            0 20 0 0 0 0
            0 0 30 0 0 0
            0 0 0 1 0 0
            1.002 0 0 0 2 0
            0 0 0 0 0 3
          </added_mass>
          <linear_damping>-5 -6 -7 -1 -2 -3</linear_damping>
          <quadratic_damping>-50 -60 -70 -4 -5 -6</quadratic_damping>
        </hydrodynamic_model>
      </link>
    </plugin>
    <plugin name="t2" filename="libuuv_thruster_ros_plugin.so">
      <linkName>rov/thruster_2</linkName><jointName>t2</jointName><thrusterID>2</thrusterID>
      <dynamics><type>ZeroOrder</type></dynamics>
      <conversion>
        <type>LinearInterp</type><inputValues>-100 -20 20 60 100</inputValues><outputValues>-30 0 0 10 50</outputValues>
      </conversion>
    </plugin>
    <plugin name="t0" filename="libuuv_thruster_ros_plugin.so">
      <linkName>rov/thruster_0</linkName><jointName>t0</jointName><thrusterID>0</thrusterID>
      <clampMin>-200</clampMin><clampMax>400</clampMax><thrustMax>100</thrustMax>
      <dynamics><type>FirstOrder</type><timeConstant>0.08</timeConstant></dynamics>
      <conversion><type>Basic</type><rotorConstant>0.001</rotorConstant></conversion>
    </plugin>
    <plugin name="t1" filename="libuuv_thruster_ros_plugin.so">
      <linkName>rov/thruster_1</linkName><jointName>t1</jointName><thrusterID>1</thrusterID>
      <clampMin>-300</clampMin><clampMax>300</clampMax>
      <dynamics><type>ZeroOrder</type></dynamics>
      <conversion>
        <type>Bessa</type>
        <rotorConstantL>0.0005</rotorConstantL><rotorConstantR>0.001</rotorConstantR><deltaL>-900</deltaL><deltaR>900</deltaR>
      </conversion>
    </plugin>
  </gazebo>
</robot>

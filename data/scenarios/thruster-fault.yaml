description: Keep to a straight line when one horizontal thruster fails
task: line
vehicle: bluerov2-heavy
step: 0.01
fault:
  efficiency: 0
  distance: 0.6
actuators:
  limit: 0.7012 # 30.4 N forward
  lag: 0
sac:
  updates_per_frame: 0.5

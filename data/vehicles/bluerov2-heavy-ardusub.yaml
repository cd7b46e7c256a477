description: bluerov2-heavy behind ArduSub's mixer, as pilot flies it
base: bluerov2-heavy
mixer: ardusub-vectored-6dof

description: bluerov2 behind ArduSub's mixer, as pilot flies it
base: bluerov2
mixer: ardusub-vectored

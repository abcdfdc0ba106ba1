target_sources(karmic-engine PRIVATE
  car.c car_driving.c car_wheels.c hovercraft.c repulsor.c seat.c tire.c vehicle.c wheel_joint.c)

preset: ../brand.yaml
title: The Meadow Skirt
points: [A skirt that swings]
price: $79.00
first: 04_room.jpg
last: 01_front.jpg
focus:
  04_room.jpg: [0.5, 0.4]

description: The clothing preset with a sample shop's words and brand
extends: clothing
title: The Meadow Dress
points:
  - A skirt that swings
  - Belted at the waist
price: $79.00
cta: Shop now
logo: logo.png
colour: "#14504a"

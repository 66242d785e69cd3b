preset: clothing
title: The Meadow Dress
exclude: ["*_back.jpg"]

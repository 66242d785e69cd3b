# What benchmarks/find.py looks for in four films of the Blender Foundation, and the seconds that
# show it. Model-labelled from frame sheets, before any ranking was seen; three shots of one
# squirrel that had been given to the other were corrected later. Every other description,
# `absent` one and character is held out, starting with the second. A character is pointed `at`, or
# named in `words`. Shots in which it is tiny or only partly seen are `doubtful`, and do not count.
big_buck_bunny.mkv:
  descriptions:
    a butterfly: 75.6-89.8 91.5-99.8 104.0-112.7 120.9-123.5 126.9-146.4 186.0-189.4 192.2-194.7
      199.9-204.2 206.0-207.5 208.9-220.5 472.9-480.2
    a bird on a branch: 15.8-23.1 381.2-390.8
    a stream: 11.9-15.8
    a bow and arrow: 292.2-295.6 297.2-298.6 314.5-317.2 319.2-322.2
    The rabbit smells the flowers: 63.8-71.3 73.5-75.6
    Rabbit asleep in his burrow: 34.2-47.8
    a flying squirrel gliding: 399.8-405.0 408.2-410.5 424.4-426.5 429.3-435.6 436.2-442.2
      481.7-483.9
    sharp wooden spikes: 420.1-424.4 442.2-451.8
    an apple: 71.3-73.5 80.0-89.8 91.5-104.0 189.4-192.2 221.2-223.8 412.2-416.2 417.4-420.1
      420.8-421.9
    three rodents: 118.0-120.9 149.1-156.0 160.9-162.3 163.3-166.2 168.0-169.6 176.2-177.8
      180.5-186.0 199.9-204.2 206.0-207.5 208.9-211.7 213.8-220.5 230.0-232.5 284.8-292.2
      301.0-308.4 312.5-314.5 317.2-319.2 323.8-334.4
    angry eyes in close-up: 195.8-197.0 261.2-262.9 281.4-284.8
    a peaceful landscape: 2.1-15.8 23.1-29.1 223.8-226.3 301.0-305.2 372.8-375.4 462.6-466.0
    skipping rope: 266.2-276.0
    a chinchilla: 112.7-120.9 149.1-156.0 160.9-162.3 163.3-166.2 168.0-169.6 176.2-177.8
      180.5-186.0 312.5-314.5 317.2-319.2 323.8-334.4 339.8-372.8
    the sun through the trees: 323.8-334.4 337.2-339.8
    a shocked face: 126.9-146.4 162.3-163.3 166.2-168.0 194.7-195.8 197.0-199.9 232.5-242.1
      436.2-440.6 458.3-460.6 480.2-481.7
    a hollow log: 339.8-371.2
    flying a kite: 481.7-486.3
    the end credits: 492.1-579.9
    seen from above: 11.9-15.8 71.3-73.5 75.6-80.0 99.8-104.0 146.4-149.1 308.4-312.5 392.5-394.5
      426.5-427.5 430.8-433.8 442.2-443.2
    the rabbit pushes a tree: 252.0-253.7 258.7-261.2
    the rabbit catches the squirrel: 451.8-460.6
    a happy smile: 60.7-63.8 104.0-112.7 169.6-176.2 471.4-480.2 486.3-489.9
    an evil grin: 186.0-189.4 192.2-194.7 195.8-197.0 199.9-204.2 213.8-220.5 396.2-399.0
  absent: [a car, a spaceship, a wedding, a horse, a city at night, an explosion]
  characters:
    rabbit:
      words: a rabbit
      at: [52, 108, 175, 258, 428]
      shown: 34.2-71.3 73.5-89.8 91.5-99.8 104.0-118.0 120.9-123.5 126.9-146.4 156.0-160.9
        162.3-163.3 166.2-168.0 169.6-176.2 177.8-180.5 189.4-192.2 194.7-195.8 197.0-199.9
        204.2-206.0 207.5-208.9 220.5-223.8 226.3-230.0 232.5-242.1 243.5-250.8 252.0-255.4
        257.0-261.2 262.9-264.5 266.2-276.0 278.0-284.8 292.2-295.6 297.2-298.6 339.8-372.8
        375.4-378.4 405.0-408.2 427.5-429.3 451.8-460.6 471.4-480.2 486.3-489.9
      doubtful: 71.3-73.5 89.8-91.5 99.8-104.0 123.5-126.9 146.4-149.1 223.8-226.3 242.1-243.5
        250.8-252.0 255.4-257.0 261.2-262.9 264.5-266.2 276.0-278.0 308.4-312.5 314.5-317.2
        319.2-322.2 392.5-394.5 466.5-471.4 483.9-486.3 492.1-575.6
    flying squirrel:
      words: a flying squirrel
      at: [196, 380, 395, 425]
      shown: 118.0-120.9 123.5-126.9 149.1-156.0 160.9-162.3 163.3-166.2 168.0-169.6 176.2-177.8
        180.5-189.4 192.2-194.7 195.8-197.0 199.9-204.2 206.0-207.5 208.9-211.7 213.8-220.5
        312.5-314.5 317.2-319.2 323.8-334.4 378.4-392.5 394.5-405.0 408.2-412.2 416.2-417.4
        424.4-426.5 429.3-435.6 436.2-440.6 443.2-460.6 480.2-483.9 581.0-596.5
      doubtful: 71.3-73.5 99.8-104.0 126.9-146.4 230.0-232.5 284.8-292.2 301.0-308.4 412.2-416.2
        440.6-442.2 483.9-486.3 492.1-575.6
    red squirrel:
      at: [336, 210, 333]
      shown: 118.0-120.9 149.1-156.0 160.9-162.3 163.3-166.2 168.0-169.6 176.2-177.8 180.5-186.0
        199.9-204.2 206.0-207.5 208.9-220.5 312.5-314.5 317.2-319.2 323.8-336.9
      doubtful: 126.9-146.4 230.0-232.5 284.8-292.2 301.0-308.4 336.9-337.2 492.1-575.6
    chinchilla:
      words: a chinchilla
      at: [117, 345]
      shown: 112.7-120.9 149.1-156.0 160.9-162.3 163.3-166.2 168.0-169.6 176.2-177.8 180.5-186.0
        312.5-314.5 317.2-319.2 323.8-334.4 339.8-371.2
      doubtful: 199.9-204.2 206.0-207.5 208.9-211.7 213.8-220.5 230.0-232.5 284.8-292.2 301.0-312.5
        371.4-372.8 492.1-575.6
    bird:
      words: a bird
      at: [18, 386]
      shown: 15.8-23.1 381.2-390.8 581.0-596.5
      doubtful: 492.1-575.6
sintel_trailer.mp4:
  descriptions:
    snowy mountains: 4.7-8.1
    a desert: 35.7-39.1
    an old man with a beard: 12.8-14.0
    a dragon: 26.0-27.5 29.2-34.6
    a fight: 16.6-17.6
    a frightened girl: 27.5-28.1
    a chase: 26.0-27.5 29.2-31.5
    a narrow alley: 19.9-20.6
    rooftops at sunset: 23.9-26.0
    Sintel with her spear: 16.6-16.9
  absent: [a rabbit, a football match, a submarine, a kitchen]
  characters:
    Sintel:
      words: a girl
      at: [14, 23, 28]
      shown: 6.4-8.1 14.0-16.9 23.1-23.9 27.5-28.1
      doubtful: 16.9-20.6 23.9-26.0 29.2-39.1
    dragon:
      words: a dragon
      at: [27, 30]
      shown: 26.0-27.5 29.2-34.6
      doubtful: 23.9-26.0
tears_of_steel_opening.mp4:
  descriptions:
    a rocket launch: 8.9-25.0
    a couple arguing on a bridge: 25.0-40.2
    a brain: 56.7-64.5
    a sniper: 82.1-84.8 92.4-95.4 98.2-100.0
    holograms: 40.2-42.1 45.6-49.8 51.1-56.7
    a newspaper: 79.4-82.1
    a gloomy city: 18.4-25.0 69.9-74.1
    an airship: 69.9-74.1 84.8-92.4 95.4-98.2
    a hand on a control panel: 49.8-51.1
    a scientist with glasses: 51.1-53.7
  absent: [a dog, a beach, a dragon, a birthday cake]
  characters:
    sniper:
      words: a sniper
      at: [83]
      shown: 82.1-84.8 92.4-95.4 98.2-100.0
      doubtful: 74.1-82.1
tears_of_steel_battle.webm:
  descriptions:
    a tower against the sky: 6.6-9.2
    a robot: 9.2-29.8 32.8-47.0 57.4-59.6 61.3-65.5 67.4-68.8
    sliding down a rope: 56.0-57.4 59.6-61.3 65.5-67.4
    a church organ: 59.6-61.3 65.5-69.6
    loading a gun: 50.1-51.9
    a man lying down: 5.1-6.6
    a battle: 37.5-47.0 57.4-59.6 61.3-65.5 67.4-68.8
    a man in a white coat: 12.9-32.8 36.3-37.5 41.1-47.0
  absent: [a butterfly, a desert, a baby, a train]
  characters:
    sniper:
      at: [6, 51]
      shown: 0.0-6.6 50.1-51.4 51.9-53.5 56.0-57.4 59.6-61.3 65.5-67.4
      doubtful: 51.4-51.9
    man in white:
      at: [21, 37]
      shown: 12.9-29.8 36.3-37.5
      doubtful: 29.8-32.8 41.1-47.0
    robot:
      words: a robot
      at: [35, 62]
      shown: 9.2-29.8 32.8-41.1 57.4-59.6 61.3-65.5 67.4-68.8
      doubtful: 29.8-32.8 41.1-47.0

extends: cinema
description: Warm serif type that rises line by line, over the film a little out of focus

colours: {light: "#fbf4e6", mark: "#ecc987"}

motions:
  emerge: {seconds: 0.7, easing: snap, opacity: 0, y: 0.022}
  settle: {seconds: 1.1, easing: snap, scale: 0.97}

styles:
  trailer card: &serif
    font: builtin:dm-serif
    emphasis_font: builtin:dm-serif-italic
    size: 0.13
    least: 0.07
    capitals: false
    capitals_tracking: 0.08
    leading: 0.46
    two_tone: true
    glow: {colour: "#000000", opacity: 0.45, blur: 0.12, y: 0.02}
    sheen: null
  trailer title: {<<: *serif, size: 0.28, least: 0.17, leading: 0.32, two_tone: false}
  slate title: {<<: *serif, size: 0.15, leading: 0.32, two_tone: false}
  quote: {<<: *serif, font: builtin:dm-serif-italic, size: 0.125, least: 0.06, lines: 5, two_tone: false}
  trailer line: {size: 0.045}
  trailer accent: {size: 0.045}
  over film: {<<: *serif, font: builtin:dm-serif-italic, size: 0.08, two_tone: false, stagger: line}

dressings:
  card:
    wash: &wash {colour: "#54504e", blur: 0.012, saturation: 1, vignette: 0.7, push: 0.1}
    width: 1.25
  quote:
    wash: *wash
    width: 1.3
    gap: 0.12
    lights: [&rule {at: between, width: 0.11, height: 0.004, enter: widen}]
  title: {wash: *wash, width: 1.5, gap: 0.12, lights: [{<<: *rule, at: below, width: 0.16}]}
  slate: {wash: *wash, gap: 0.11, lights: [*rule]}

sound:
  effects:
    hit: {level_db: -5}
    soft hit: {level_db: -14}

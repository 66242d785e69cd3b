extends: cinema
description: Huge condensed capitals that slam in word by word, over the film in red

colours: {mark: "#ffc933"}

motions:
  slam: {seconds: 0.09, opacity: 0, scale: 1.35, shake: 0.01}
  crash: {seconds: 0.11, easing: in, scale: 1.3, shake: 0.03}
  jab: {seconds: 0.18, easing: back, opacity: 0, scale: 0.7}
  flash: {seconds: 0.3, easing: snap, opacity: 1}
  blink: {seconds: 0.2, easing: snap, opacity: 0.45}
  throb: {seconds: 0.3, scale: 1.025}

styles:
  trailer card: &huge
    font: builtin:anton
    weight: bold
    size: 0.33
    least: 0.12
    lines: 4
    capitals_tracking: 0.01
    leading: 0.09
    stacked: true
    two_tone: true
    glow: {colour: "#000000", opacity: 0.7, blur: 0.04, y: 0.03}
    sheen: null
    stagger: word
    enter: slam
    leave: null
  trailer title: {<<: *huge, size: 0.6, two_tone: false, sheen: "#ffb347", stagger: null, enter: crash}
  slate title: {<<: *huge, size: 0.24, stacked: false, two_tone: false, sheen: "#ffb347", stagger: null}
  quote: {<<: *huge, size: 0.19, least: 0.08, lines: 5, leading: 0.2, stacked: false, two_tone: false}
  trailer line: &line {font: builtin:anton, weight: bold, size: 0.065, capitals_tracking: 0.06, leading: 0.25, enter: jab, leave: null}
  trailer accent: {<<: *line, button: true, plate_radius: 0}
  over film: {<<: *line, size: 0.1, capitals_tracking: 0.02, leading: 0.15, stagger: word, enter: slam}
  trailer logo: {enter: jab, leave: null}
  opening logo: {enter: slam, leave: null}

dressings:
  card: &card
    wash: {colour: "#8f140c", blur: 0.004, saturation: 0, vignette: 0.85, push: 0.22}
    width: 1.5
    height: 0.88
    gap: 0.05
    beat: throb
    lights: [{at: frame, soft: true, colour: "#ff9a3c", opacity: 0, enter: blink}]
  quote: {<<: *card, width: 1.4}
  title:
    <<: *card
    beat: null
    lights: [{at: frame, soft: true, colour: "#ffb15c", opacity: 0, enter: flash}]
  slate: {<<: *card, beat: null, gap: 0.06}

sound:
  effects:
    thud: {source: builtin:hit, seconds: 3, level_db: -6}
  scenes: {card: thud, quote: thud}

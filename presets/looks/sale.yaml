description: The offer first; heavy capitals, red and yellow, stickers, hard hits on the beat
job: promo

tones:
  red: {colour: "#c50716", brand: colour}
  yellow: {colour: "#ffe95a", hue: second, lightness: 0.93, chroma: 0.07, brand: accent}
  black: {colour: "#17161b"}
  white: {colour: "#ffffff"}
schemes:
  red: {ground: red, ink: white, emphasis: yellow, plate: black, shape: [yellow, white, black], flood: black}
  yellow: {ground: yellow, ink: black, emphasis: red, plate: black, shape: [white, red], flood: white}
  black: {ground: black, ink: white, emphasis: yellow, plate: red, shape: [yellow, red], flood: red}
  tag: {ground: black, ink: white, emphasis: red, plate: yellow, shape: [yellow, white]}

spacing: {gap: 0.034, least_size: 0.048, logo_width: 0.4, stagger: 0.07}
transition_seconds: 0.2
transitions:
  - {kind: zoom}
  - {kind: wipe, towards: right, paint: emphasis}
  - {kind: cut}
  - {kind: whip}
  - {kind: cut}
  - {kind: iris, paint: emphasis}

sound:
  transitions: {whip: whoosh, wipe: whoosh, zoom: whoosh, iris: soft whoosh}
  motions: {pop: tick}
  scenes: {offer: soft hit, end card: soft hit}

styles:
  speech: {font: builtin:archivo-black, size: 0.052, capitals: true, plate_radius: 0.04}
  logo: {size: 0.1, least: 0.07}
  large logo: {size: 0.3, enter: pop}
  hook: {font: builtin:archivo-black, size: 0.32, least: 0.102, capitals: true, stacked: true, leading: 0.14, lines: 4, two_tone: true, stagger: line, beat: hop}
  long hook: {font: builtin:anton, size: 0.2, least: 0.102, capitals: true, leading: 0.12, two_tone: true}
  long title: {font: builtin:anton, size: 0.14, least: 0.06, capitals: true, leading: 0.12, stagger: word, enter: lift}
  name: {font: builtin:archivo-black, size: 0.062, capitals: true, lines: 2, leading: 0.2}
  text: {font: builtin:archivo-black, size: 0.135, least: 0.06, capitals: true, leading: 0.2, lines: 4, two_tone: true, stagger: word, enter: pop}
  label: {font: builtin:archivo-black, size: 0.09, least: 0.055, capitals: true, leading: 0.22, button: true, plate_radius: 0.04, tilt: -3, enter: pop, beat: pulse}
  running: {font: builtin:archivo-black, size: 0.08, capitals: true, lines: 1, leading: 0.2, enter: pop}
  caption: &caption {font: builtin:archivo-black, size: 0.07, capitals: true, leading: 0.24, enter: pop}
  closing card: *caption
  title: {font: builtin:archivo-black, size: 0.11, least: 0.055, capitals: true, leading: 0.2, stagger: word, enter: lift}
  price: {font: builtin:archivo-black, size: 0.2, least: 0.08, lines: 1, paint: emphasis, enter: pop}
  offer price: {font: builtin:archivo-black, size: 0.34, least: 0.12, lines: 1, paint: emphasis, enter: pop, beat: kick}
  old_price: {font: builtin:archivo-black, size: 0.08, lines: 1}
  badge: {font: builtin:archivo-black, size: 0.08, capitals: true, leading: 0.18, sticker: burst, plate_radius: 0.04, tilt: 10, enter: pop, beat: pulse}
  code: {font: builtin:archivo-black, size: 0.06, capitals_tracking: 0.05, lines: 2, outlined: true, plate_radius: 0.15}
  coupon: {font: builtin:archivo-black, size: 0.072, capitals_tracking: 0.06, lines: 2, button: true, plate_radius: 0.04, enter: pop}
  cta: {font: builtin:archivo-black, size: 0.072, capitals: true, lines: 1, plate_radius: 0.04, enter: pop, beat: pulse}

layouts:
  poster: &poster
    picture: cutout
    schemes: [red, yellow, black]
    words: {tall: [top, left]}
    overlap: true
    tilt: -6
    margin: 0.025
    shadow: &shadow {opacity: 0.35, blur: 0.02, y: 0.025}
    decor: [{form: flood, paint: flood, cued: true, enter: pour}]
    enter: land
    drift: sway
    beat: kick
  banner: {<<: *poster, styles: {hook: long hook, title: long title}}
  burst:
    picture: cutout
    schemes: [red, black, yellow]
    margin: 0.025
    shadow: *shadow
    decor: [{form: burst, enter: grow, drift: turn, beat: thump}]
    enter: land
    drift: swell
  shelf:
    picture: cutout
    schemes: [yellow, red, black]
    styles: {text: label}
    tilt: 7
    shadow: *shadow
    decor: [{form: pattern, paint: ink, opacity: 0.08, size: 0.8, drift: slip}]
    enter: swing
    drift: swell
    beat: kick
  split:
    picture: bleed
    schemes: [yellow, black, red]
    words: {tall: [top], square: [top, left, bottom], wide: [left, right]}
    punch: 0.8
  frame:
    picture: window
    schemes: [red, yellow, black]
    margin: 0.05
    mask: {radius: 0.015}
    decor: [{form: pattern, paint: plate, opacity: 0.08, size: 0.8, drift: slip}]
    punch: 0.8
    enter: land
  full:
    picture: full
    schemes: tag
    words: {tall: [top, bottom], square: [top, bottom], wide: [left, right]}
    styles: {text: label}
    punch: 0.8
  tiles: {picture: grid, punch: 0.8, schemes: [red, yellow], margin: 0.025, mask: {radius: 0.015}, enter: pop}
  row: {picture: lineup, schemes: [yellow, black], words: {wide: [top, left]}, margin: 0.015, shadow: *shadow, enter: land, beat: kick}
  swap:
    picture: swap
    schemes: [yellow, black, red]
    shadow: *shadow
    decor: [{form: burst, enter: grow, drift: turn, beat: thump}]
    drift: swell

scenes:
  promo:
    hook:
      layouts: [poster, burst, split, frame, banner]
      rows:
        - {shows: logo}
        - {shows: title, style: name, optional: true}
        - {shows: hook, otherwise: [saving, title]}
        - {shows: badge, otherwise: saving}
    offer:
      layouts: [burst, poster, split, frame]
      rows:
        - {shows: badge, otherwise: saving}
        - {shows: old_price}
        - {shows: price, style: offer price}
        - {shows: code, style: coupon}
        - {shows: small_print}
    claim: {layouts: [split, shelf, burst, full, frame, poster, tiles], running: [{shows: title, style: running}]}
    callout: {layouts: [burst, split, frame], points: true}
    detail: {layouts: [split, full, frame]}
    grid: {layouts: [tiles, frame]}
    colourways: {layouts: [row, swap, tiles]}
    card: {layouts: [shelf, burst], rows: [{shows: card, style: text}]}
    logo: {layouts: [burst], rows: [{shows: logo, style: large logo}]}
    end card: {layouts: [burst, frame, split, banner]}

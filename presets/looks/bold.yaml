description: Poster capitals and the product cut out, on strong flat colour; quick and loud
job: promo

hues: {first: 55, turn: 185}
tones:
  main: {lightness: 0.75, chroma: 0.14, vivid: 0.95, brand: colour}
  second: {hue: second, lightness: 0.89, chroma: 0.105, vivid: 0.7, brand: accent}
  deep: {hue: cool, lightness: 0.4, chroma: 0.19}
  dark: {hue: cool, lightness: 0.21, chroma: 0.06}
  light: {hue: second, lightness: 0.975, chroma: 0.018}
schemes:
  main: {ground: main, ink: dark, emphasis: deep, plate: dark, shape: [light, second, dark], flood: second}
  second: {ground: second, ink: dark, emphasis: deep, plate: dark, shape: [main, light], flood: main}
  dark: {ground: dark, ink: light, emphasis: second, plate: second, shape: [main, second]}

spacing: {gap: 0.035, least_size: 0.048, logo_width: 0.4, stagger: 0.08}
transition_seconds: 0.27
transitions:
  - {kind: whip}
  - {kind: cut}
  - {kind: wipe, towards: right, paint: plate}
  - {kind: zoom}
  - {kind: whip, towards: top}
  - {kind: cut}

sound:
  transitions: {whip: whoosh, wipe: soft whoosh, zoom: whoosh}
  motions: {pop: tick}
  scenes: {offer: soft hit, end card: soft hit}

styles:
  speech: {font: builtin:anton, size: 0.07, capitals: true, plate_radius: 0.1}
  logo: {size: 0.1, least: 0.07}
  large logo: {size: 0.3, enter: pop}
  hook: {font: builtin:anton, size: 0.36, least: 0.102, capitals: true, stacked: true, leading: 0.1, lines: 4, two_tone: true, stagger: line, beat: hop}
  name: {font: builtin:anton, size: 0.062, capitals: true, capitals_tracking: 0.05, lines: 2}
  text: {font: builtin:anton, size: 0.19, least: 0.07, capitals: true, leading: 0.13, lines: 4, two_tone: true, stagger: word, enter: lift}
  label: {font: builtin:anton, size: 0.115, least: 0.06, capitals: true, leading: 0.16, button: true, plate_radius: 0.1, tilt: -3, enter: pop, beat: pulse}
  running: {font: builtin:anton, size: 0.11, capitals: true, lines: 1, leading: 0.14, stagger: word, enter: lift}
  caption: &caption {font: builtin:anton, size: 0.09, capitals: true, leading: 0.16, stagger: line, enter: lift}
  closing card: *caption
  title: {font: builtin:anton, size: 0.16, least: 0.06, capitals: true, leading: 0.12, stagger: word, enter: lift}
  price: {font: builtin:anton, size: 0.2, least: 0.07, lines: 1, paint: emphasis, enter: pop}
  offer price: {font: builtin:anton, size: 0.4, least: 0.12, lines: 1, paint: emphasis, enter: pop, beat: kick}
  old_price: {font: builtin:anton, size: 0.09, lines: 1}
  badge: {font: builtin:anton, size: 0.1, capitals: true, leading: 0.12, sticker: ellipse, plate_radius: 0.1, tilt: 8, enter: pop, beat: pulse}
  code: {font: builtin:anton, size: 0.075, capitals_tracking: 0.08, lines: 2, outlined: true, plate_radius: 0.15}
  coupon: {font: builtin:anton, size: 0.085, capitals_tracking: 0.08, lines: 2, button: true, plate_radius: 0.1, enter: pop}
  cta: {font: builtin:anton, size: 0.095, capitals: true, capitals_tracking: 0.03, lines: 1, plate_radius: 0.12, enter: pop, beat: pulse}

layouts:
  poster:
    picture: cutout
    schemes: [main, second, dark]
    words: {tall: [top, left]}
    overlap: true
    tilt: -7
    margin: 0.025
    shadow: &shadow {opacity: 0.35, blur: 0.025, y: 0.03}
    decor: [{form: flood, paint: flood, cued: true, enter: pour}]
    enter: land
    drift: sway
    beat: kick
  disc:
    picture: cutout
    schemes: [main, dark, second]
    margin: 0.03
    shadow: *shadow
    decor: [{form: disc, enter: grow, beat: thump}]
    enter: land
    drift: swell
  echo:
    picture: cutout
    schemes: [second, main, dark]
    styles: {text: label}
    tilt: 9
    shadow: *shadow
    decor: [{form: pattern, paint: ink, opacity: 0.09, drift: slip}]
    enter: swing
    drift: swell
    beat: kick
  star:
    picture: cutout
    schemes: [dark, second, main]
    tilt: 6
    shadow: *shadow
    decor: [{form: burst, enter: grow, drift: turn, beat: thump}]
    enter: swing
    drift: swell
  split:
    picture: bleed
    schemes: [dark, second, main]
    words: {tall: [top], square: [top, left, bottom], wide: [left, right]}
    align: left
    punch: 0.7
  frame:
    picture: window
    schemes: [main, second, dark]
    mask: {radius: 0.04}
    margin: 0.05
    decor: [{form: pattern, paint: ink, opacity: 0.09, drift: slip}]
    punch: 0.7
    enter: land
  full:
    picture: full
    schemes: dark
    words: {tall: [top, bottom], square: [top, bottom], wide: [left, right]}
    styles: {text: label}
    punch: 0.7
  tiles:
    picture: grid
    punch: 0.7
    schemes: [dark, main]
    mask: {radius: 0.03}
    margin: 0.025
    enter: pop
  row: {picture: lineup, schemes: [dark, main], words: {wide: [top, left]}, margin: 0.015, shadow: *shadow, enter: land, beat: kick}
  swap:
    picture: swap
    schemes: [second, main, dark]
    shadow: *shadow
    decor: [{form: disc, enter: grow, beat: thump}]
    drift: swell

scenes:
  promo:
    hook: {layouts: [poster, star, split, frame]}
    offer:
      layouts: [star, poster, split, frame]
      rows:
        - {shows: badge, otherwise: saving}
        - {shows: old_price}
        - {shows: price, style: offer price}
        - {shows: code, style: coupon}
        - {shows: small_print}
    claim: {layouts: [split, echo, disc, full, frame, star, poster, tiles], running: [{shows: title, style: running}]}
    callout: {layouts: [disc, split, frame], points: true}
    detail: {layouts: [split, full, frame]}
    grid: {layouts: [tiles, frame]}
    colourways: {layouts: [row, swap, tiles]}
    card: {layouts: [echo, disc], rows: [{shows: card, style: text}]}
    logo: {layouts: [disc], rows: [{shows: logo, style: large logo}]}
    end card: {layouts: [disc, frame, split]}

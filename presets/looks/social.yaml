description: Like a post; pictures that fill the frame, under captions like an app's own
job: promo

hues: {first: 20, turn: 70}
tones:
  pastel: {lightness: 0.87, chroma: 0.07, vivid: 0.7, brand: colour, brand_lightness: [0.75, 1]}
  other: {hue: second, lightness: 0.91, chroma: 0.06, brand: accent}
  pop: {lightness: 0.5, chroma: 0.21, brand: colour, brand_lightness: [0, 0.75]}
  black: {colour: "#121214"}
  white: {colour: "#ffffff"}
schemes:
  pastel: {ground: pastel, ink: black, emphasis: pop, plate: white, shape: pastel, flood: other}
  other: {ground: other, ink: black, emphasis: pop, plate: white, shape: other, flood: pastel}
  gallery: {ground: white, ink: black, emphasis: pop, plate: white, shape: [other, pastel]}

spacing: {gap: 0.02, least_size: 0.048, logo_width: 0.4, stagger: 0.1}
transition_seconds: 0.2
transitions:
  - {kind: cut}
  - {kind: whip, towards: top}
  - {kind: cut}
  - {kind: zoom}

motions:
  pop: {seconds: 0.25, scale: 0.75}

sound:
  transitions: {whip: whoosh, zoom: soft whoosh}
  motions: {pop: tick}

styles:
  speech: {size: 0.06, plate_radius: 0.28}
  logo: {size: 0.1, least: 0.07}
  large logo: {size: 0.3, enter: pop}
  hook: {size: 0.125, least: 0.102, lines: 4, leading: 0.5, button: true, plate_hugs: true, plate_radius: 0.25, beat: kick}
  bare hook: {size: 0.11, least: 0.102, leading: 0.28, two_tone: true}
  bare name: {size: 0.05, lines: 2}
  name: {size: 0.056, weight: bold, lines: 2, leading: 0.5, button: true, plate_hugs: true, plate_radius: 0.3, paint: emphasis}
  text: {size: 0.096, least: 0.055, lines: 4, leading: 0.55, button: true, plate_hugs: true, plate_radius: 0.28, stagger: line, enter: pop}
  caption: &caption {size: 0.064, weight: bold, leading: 0.55, button: true, plate_hugs: true, plate_radius: 0.28, enter: pop}
  closing card: *caption
  title: {size: 0.1, least: 0.055, leading: 0.5, button: true, plate_hugs: true, plate_radius: 0.28, stagger: line, enter: pop}
  price: {size: 0.09, least: 0.06, weight: bold, lines: 1, button: true, plate_radius: 0.28, enter: pop}
  offer price: {size: 0.2, least: 0.11, lines: 1, button: true, plate_radius: 0.2, paint: emphasis, enter: pop, beat: kick}
  old_price: {size: 0.06, weight: bold, lines: 1, button: true, plate_radius: 0.28, enter: pop}
  badge: {size: 0.075, sticker: ellipse, plate_radius: 0.3, paint: emphasis, tilt: 8, enter: pop, beat: pulse}
  code: {size: 0.058, lines: 2, button: true, plate_radius: 0.28, enter: pop}
  cta: {size: 0.072, lines: 1, plate_radius: 3, paint: emphasis, enter: pop, beat: pulse}

layouts:
  full:
    picture: full
    schemes: [pastel, other]
    words: {tall: [top, bottom], square: [top, bottom, left], wide: [left, right, top]}
    wear: 0
    punch: 0.8
  post:
    picture: bleed
    schemes: [other, pastel]
    words: {tall: [top], square: [top, left, bottom], wide: [left, right]}
    punch: 0.8
  sticker: &sticker
    picture: cutout
    schemes: [pastel, other]
    tilt: -5
    wear: 0.3
    margin: 0.03
    shadow: &shadow {opacity: 0.28, blur: 0.02, y: 0.02}
    decor: [{form: flood, paint: flood, cued: true, enter: pour}, {form: disc, paint: plate, enter: grow, beat: thump}]
    enter: land
    drift: sway
    beat: kick
  note: {<<: *sticker, tilt: 0, styles: {hook: bare hook, name: bare name}}
  card: {picture: window, schemes: [pastel, other], mask: {radius: 0.05}, margin: 0.035, punch: 0.8, enter: land}
  duet: {picture: grid, punch: 0.8, schemes: gallery, margin: 0.012, enter: pop}
  row: {picture: lineup, schemes: [other, pastel], words: {wide: [top, left]}, margin: 0.015, shadow: *shadow, enter: land, beat: kick}
  swap: {picture: swap, schemes: [pastel, other], shadow: *shadow, drift: swell, beat: kick}

scenes:
  promo:
    hook: {layouts: [full, sticker, post, card, note]}
    offer: {layouts: [full, sticker, post, card]}
    claim: {layouts: [full, post, sticker, card, duet]}
    callout: {layouts: [full, sticker, post], points: true}
    detail: {layouts: [full, post, card]}
    grid: {layouts: [duet, card]}
    colourways: {layouts: [row, swap, duet]}
    card: {layouts: [card, post], rows: [{shows: card, style: text}]}
    logo: {layouts: [card], rows: [{shows: logo, style: large logo}]}
    end card: {layouts: [full, sticker, post, card]}

description: A magazine's page; serif type with an italic turn, arched windows, warm paper; unhurried
job: promo

colours: {mark: "#f0c9a0"}
hues: {first: 50, turn: 0}
tones:
  paper: {colour: "#f2ebe0"}
  wash: {lightness: 0.87, chroma: 0.022, warmth: 0.8, brand: colour, brand_lightness: [0.76, 1]}
  tint: {lightness: 0.82, chroma: 0.048, warmth: 0.55, brand: accent}
  deep: {lightness: 0.36, chroma: 0.06, brand: colour, brand_lightness: [0, 0.76]}
  rich: {lightness: 0.46, chroma: 0.12, warmth: 0.3, brand: colour, brand_lightness: [0, 0.55]}
  dark: {lightness: 0.23, chroma: 0.025, brand: colour, brand_lightness: [0, 0.45]}
schemes:
  paper: {ground: paper, ink: dark, emphasis: rich, plate: dark, shape: [tint, deep], flood: wash}
  wash: {ground: wash, ink: dark, emphasis: rich, plate: dark, shape: [paper, tint, deep], flood: paper}
  dark: {ground: dark, ink: paper, emphasis: tint, plate: paper, shape: [tint, deep]}

spacing: {gap: 0.038, least_size: 0.048, logo_width: 0.4, stagger: 0.1}
transition_seconds: 0.33
transitions:
  - {kind: wipe, towards: top}
  - {kind: cut}
  - {kind: slide}
  - {kind: cut}

motions:
  rise: {seconds: 0.45, y: 0.03}
  lift: {seconds: 0.45}
  unveil: {seconds: 0.45, easing: snap, reveal: bottom}
  kick: {seconds: 0.45, scale: 1.02}
  settle: {seconds: 0.45, easing: snap, scale: 0.94}
  pour: {seconds: 0.45}
  breathe: {seconds: 0.45, easing: smooth, scale: 0.965}
  pulse: {seconds: 0.45, scale: 1.04}

sound:
  arcs: {promo: {rise_db: 3}}
  transitions: {wipe: soft whoosh, slide: soft whoosh}

styles:
  speech: {font: builtin:dm-serif, size: 0.062, plate_radius: 0.05}
  logo: {size: 0.1, least: 0.07}
  large logo: {size: 0.3, enter: rise}
  hook: {font: builtin:dm-serif, emphasis_font: builtin:dm-serif-italic, size: 0.165, least: 0.102, leading: 0.33, lines: 4, two_tone: true}
  name: {size: 0.048, weight: regular, capitals: true, capitals_tracking: 0.1, lines: 2}
  text: {font: builtin:dm-serif, emphasis_font: builtin:dm-serif-italic, size: 0.135, least: 0.065, leading: 0.33, lines: 4, two_tone: true, stagger: line, enter: lift}
  running: {font: builtin:dm-serif-italic, size: 0.085, lines: 1, leading: 0.33, paint: emphasis, enter: rise}
  caption: &caption {font: builtin:dm-serif-italic, size: 0.08, leading: 0.36}
  closing card: *caption
  title: {font: builtin:dm-serif, size: 0.125, least: 0.06, leading: 0.33, stagger: line, enter: lift}
  price: {font: builtin:dm-serif-italic, size: 0.135, least: 0.06, lines: 1, paint: emphasis}
  offer price: {font: builtin:dm-serif, size: 0.3, least: 0.12, lines: 1, paint: emphasis, enter: lift}
  old_price: {font: builtin:dm-serif, size: 0.075, lines: 1}
  badge: {font: builtin:dm-serif, size: 0.085, leading: 0.3, sticker: ellipse, plate_radius: 0.05, paint: emphasis, enter: pop, beat: pulse}
  code: {size: 0.052, weight: regular, capitals_tracking: 0.12, lines: 2, outlined: true, plate_radius: 0.15}
  coupon: {size: 0.058, weight: regular, capitals_tracking: 0.12, lines: 2, button: true, plate_radius: 0.05, enter: rise}
  cta: {size: 0.064, weight: regular, lines: 1, plate_radius: 0.05, beat: pulse}

layouts:
  arch: {picture: window, schemes: [paper, wash], mask: {form: arch}, margin: 0.07, punch: 0.35, enter: settle}
  niche:
    picture: cutout
    schemes: [paper, dark, wash]
    margin: 0.045
    fill: 0.97
    shadow: &shadow {opacity: 0.22, blur: 0.02, x: 0.012, y: 0.02}
    decor: [{form: flood, paint: flood, cued: true, enter: pour}, {form: arch, enter: unveil, beat: breathe}]
    enter: glide
    drift: swell
  moon:
    picture: cutout
    schemes: [wash, paper, dark]
    align: left
    shadow: *shadow
    decor: [{form: disc, enter: grow, beat: breathe}]
    enter: glide
    drift: swell
  column:
    picture: cutout
    schemes: [dark, wash, paper]
    words: {tall: [left, top], square: [right, top], wide: [right]}
    align: left
    margin: 0.025
    shadow: *shadow
    decor: [{form: glow, opacity: 0.3, size: 1.2}]
    enter: glide
    drift: swell
    beat: kick
  page:
    picture: bleed
    schemes: [paper, dark, wash]
    words: {square: [top, left], wide: [left, right]}
    align: left
    punch: 0.35
  plate:
    picture: window
    schemes: [wash, paper, dark]
    words: {square: [right, top], wide: [right]}
    align: left
    margin: 0.06
    punch: 0.35
    enter: settle
  collage: {picture: grid, punch: 0.35, schemes: [paper, wash], margin: 0.035, offset: 0.1, enter: unveil}
  row: {picture: lineup, schemes: [paper, wash], words: {wide: [top, left]}, mask: {radius: 0.01}, margin: 0.015, shadow: *shadow, enter: glide, beat: kick}
  swap:
    picture: swap
    schemes: [wash, paper, dark]
    shadow: *shadow
    decor: [{form: disc, enter: grow, beat: breathe}]
    drift: swell

scenes:
  promo:
    hook: {layouts: [arch, niche, page, plate, column]}
    offer:
      layouts: [moon, page, plate]
      rows:
        - {shows: badge, otherwise: saving}
        - {shows: old_price}
        - {shows: price, style: offer price}
        - {shows: code, style: coupon}
        - {shows: small_print}
    claim: {layouts: [page, moon, plate, column, arch, niche, collage], running: [{shows: title, style: running}]}
    callout: {layouts: [moon, page, plate], points: true}
    detail: {layouts: [page, plate, arch]}
    grid: {layouts: [collage, plate], running: [{shows: title, style: running}]}
    colourways: {layouts: [row, swap, collage]}
    card: {layouts: [plate, page], rows: [{shows: card, style: text}]}
    logo: {layouts: [plate], rows: [{shows: logo, style: large logo}]}
    end card: {layouts: [arch, niche, page, plate, column]}

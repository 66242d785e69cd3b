description: A launch in the dark; the product in a glow of its own colour, precise type, callouts
job: promo

colours: {mark: "#8fd8ff"}
hues: {first: 255, turn: 0}
tones:
  night: {lightness: 0.16, chroma: 0.025, brand: colour, brand_lightness: [0, 0.36]}
  glow: {lightness: 0.38, chroma: 0.085, brand: colour, brand_lightness: [0.36, 0.55]}
  slate: {lightness: 0.27, chroma: 0.03}
  neon: {lightness: 0.75, chroma: 0.16, vivid: 0.6, brand: colour, brand_lightness: [0.55, 1]}
  mist: {lightness: 0.9, chroma: 0.025}
  white: {colour: "#ffffff"}
  button: {colour: "#ffffff", brand: accent}
schemes:
  night: {ground: night, ink: white, emphasis: neon, plate: button, shape: glow}
  dusk: {ground: night, ink: white, emphasis: neon, plate: button, shape: [slate, mist]}

spacing: {gap: 0.036, least_size: 0.048, logo_width: 0.4, stagger: 0.08}
transition_seconds: 0.27
transitions:
  - {kind: zoom}
  - {kind: cut}
  - {kind: whip, towards: top}
  - {kind: cut}

motions:
  approach: {seconds: 0.45, easing: snap, scale: 0.86}
  flare: {seconds: 0.45, easing: smooth, opacity: 0.45}
  ripple: {seconds: 0.45, easing: snap, scale: 0.5, opacity: 0}

sound:
  transitions: {whip: soft whoosh, zoom: soft whoosh}
  scenes: {end card: soft hit}

styles:
  speech: {font: builtin:space-grotesk, size: 0.058, plate_radius: 0.25}
  logo: {size: 0.1, least: 0.07}
  large logo: {size: 0.3, enter: rise}
  hook: {font: builtin:space-grotesk, size: 0.21, least: 0.102, leading: 0.24, lines: 3, two_tone: true}
  name: {font: builtin:space-grotesk-medium, size: 0.052, capitals: true, capitals_tracking: 0.08, lines: 2}
  text: {font: builtin:space-grotesk, size: 0.125, least: 0.062, leading: 0.32, lines: 4, two_tone: true, stagger: line, enter: lift}
  running: {font: builtin:space-grotesk-medium, size: 0.052, capitals: true, capitals_tracking: 0.14, lines: 1, enter: rise}
  caption: &caption {font: builtin:space-grotesk-medium, size: 0.07, leading: 0.4}
  closing card: *caption
  title: {font: builtin:space-grotesk, size: 0.125, least: 0.06, leading: 0.3, lines: 4, stagger: line, enter: lift}
  price: {font: builtin:space-grotesk, size: 0.125, least: 0.06, lines: 1, paint: emphasis}
  offer price: {font: builtin:space-grotesk, size: 0.28, least: 0.12, lines: 1, paint: emphasis, enter: lift}
  old_price: {font: builtin:space-grotesk-medium, size: 0.07, lines: 1}
  badge: {font: builtin:space-grotesk, size: 0.075, leading: 0.28, sticker: ellipse, plate_radius: 3, paint: emphasis, enter: pop, beat: pulse}
  code: {font: builtin:space-grotesk-medium, size: 0.056, lines: 2, outlined: true, plate_radius: 0.15}
  coupon: {font: builtin:space-grotesk, size: 0.062, capitals_tracking: 0.1, lines: 2, button: true, plate_radius: 0.25, enter: rise}
  cta: {font: builtin:space-grotesk, size: 0.07, lines: 1, plate_radius: 3, beat: pulse}

layouts:
  spotlight:
    picture: cutout
    schemes: night
    margin: 0.035
    shadow: &shadow {opacity: 0.5, blur: 0.03, y: 0.03}
    decor: [&glow {form: glow, size: 1.75, beat: flare}, {form: ring, paint: emphasis, opacity: 0.6, cued: true, enter: ripple}]
    enter: approach
    drift: swell
  halo:
    picture: cutout
    schemes: night
    align: left
    tilt: -6
    fill: 0.94
    shadow: *shadow
    decor: [*glow, {form: ring, paint: emphasis, enter: grow, beat: thump}]
    enter: glide
    drift: sway
  stage: &stage
    picture: cutout
    schemes: night
    words: {tall: [top, left]}
    shadow: *shadow
    decor: [*glow]
    enter: approach
    drift: swell
  brim: {<<: *stage, margin: 0.01}
  melt:
    picture: bleed
    schemes: dusk
    words: {tall: [top], square: [top, left, bottom], wide: [left, right]}
    align: left
    melt: 0.16
    punch: 0.5
  screen: {picture: window, schemes: dusk, mask: {radius: 0.05}, margin: 0.05, decor: [{form: glow, paint: emphasis, opacity: 0.3, size: 1.6, beat: flare}], punch: 0.5, enter: approach}
  tiles: {picture: grid, punch: 0.5, schemes: dusk, mask: {radius: 0.04}, margin: 0.03, enter: rise}
  row: {picture: lineup, schemes: dusk, words: {wide: [top, left]}, mask: {radius: 0.04}, shadow: *shadow, enter: approach, beat: kick}
  swap: {picture: swap, schemes: night, shadow: *shadow, decor: [*glow], drift: swell}

scenes:
  promo:
    hook: {layouts: [spotlight, melt, screen]}
    offer:
      layouts: [halo, melt, screen]
      rows:
        - {shows: badge, otherwise: saving}
        - {shows: old_price}
        - {shows: price, style: offer price}
        - {shows: code, style: coupon}
        - {shows: small_print}
    claim: {layouts: [melt, halo, stage, screen, tiles], running: [{shows: title, style: running}]}
    callout: {layouts: [stage, melt, screen], points: true}
    detail: {layouts: [melt, screen]}
    grid: {layouts: [tiles, screen]}
    colourways: {layouts: [row, swap, tiles]}
    card: {layouts: [stage, screen], rows: [{shows: card, style: text}]}
    logo: {layouts: [stage], rows: [{shows: logo, style: large logo}]}
    end card: {layouts: [stage, screen, melt, brim]}

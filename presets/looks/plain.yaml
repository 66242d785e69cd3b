description: The pictures themselves, with quiet type on their backdrop or on a panel

colours:
  dark: "#16171a"
  light: "#ffffff"
  gutter: "#ffffff"
  mark: "#ffd84d"
  card: "#000000"
  card_without_black: "#232a36"
  panel: {lightness: 0.17, saturation: 0.4}
  neutral_panel: {lightness: 0.17, saturation: 0.12}
  behind_light: {lightness: 0.66, saturation: 0.3}
  behind_dark: {lightness: 0.95, saturation: 0.2}

spacing:
  gap: 0.026
  least_size: 0.03
  logo_width: 0.5
  square_scale: 0.78
  stagger: 0.1
  gutter: 0.008

shadow: {opacity: 0.75, blur: 0.12}
transition_seconds: 0.27
dip_seconds: 0.3

motions:
  rise: {seconds: 0.35, easing: snap, opacity: 0, y: 0.025}
  appear: {seconds: 0.35, easing: snap, opacity: 0}
  fade: {seconds: 0.2, opacity: 0}
  # The rest serve the looks that have layouts.
  lift: {seconds: 0.4, easing: snap, y: 1.3, clipped: true}
  pop: {seconds: 0.3, easing: back, scale: 0.5, opacity: 0}
  land: {seconds: 0.4, easing: back, scale: 0.8}
  swing: {seconds: 0.4, easing: back, x: 0.3, rotation: 12}
  glide: {seconds: 0.45, easing: snap, y: 0.08}
  grow: {seconds: 0.45, easing: snap, scale: 0.4}
  draw: {seconds: 0.35, easing: smooth, reveal: left}
  mark: {seconds: 0.25, easing: back, scale: 0}
  swell: {scale: 1.1}
  sway: {scale: 1.1, rotation: 6}
  slip: {x: -0.18}
  turn: {rotation: 24}
  kick: {seconds: 0.3, easing: smooth, scale: 1.03}
  thump: {seconds: 0.3, easing: smooth, scale: 0.93}
  pulse: {seconds: 0.3, easing: smooth, scale: 1.06}
  hop: {seconds: 0.3, easing: smooth, y: -0.022}
  pour: {seconds: 0.3, easing: snap, reveal: bottom}

styles:
  logo: {size: 0.105, enter: rise, leave: fade}
  hook: {size: 0.088, enter: rise, leave: fade}
  name: {size: 0.052, weight: regular, enter: rise, leave: fade}
  title: {size: 0.088, enter: rise, leave: fade}
  text: {size: 0.074, enter: rise, leave: fade}
  caption: {size: 0.052, weight: regular, enter: rise, leave: fade}
  price: {size: 0.074, weight: regular, enter: rise, leave: fade}
  offer price: {size: 0.13, enter: rise, leave: fade}
  old_price: {size: 0.052, weight: regular, struck: true, enter: rise, leave: fade}
  badge: {size: 0.054, button: true, enter: rise, leave: fade}
  code: {size: 0.054, capitals_tracking: 0.08, enter: rise, leave: fade}
  small_print: {size: 0.028, weight: regular, lines: 6, enter: rise, leave: fade}
  cta: {size: 0.054, button: true, enter: rise, leave: fade}
  card: {size: 0.085, capitals_tracking: 0.12, leave: fade}
  by: {size: 0.048, weight: regular, capitals_tracking: 0.12, enter: appear, leave: fade}
  closing card: {size: 0.085, capitals_tracking: 0.12, leave: fade}
  film title: {size: 0.16, capitals_tracking: 0.12}
  film text: {size: 0.06, weight: regular, capitals_tracking: 0.12, on_picture: shadow, enter: appear}
  speech: {size: 0.058, plate_radius: 0.3}
  film logo: {size: 0.105, enter: appear}

sound:
  arcs:
    promo: {}
    trailer: {rise_db: 12, stop_seconds: 0.45, stops_for_line: true}
  effects:
    hit: {source: builtin:hit, seconds: 3, level_db: -1}
    soft hit: {source: builtin:hit, seconds: 3, level_db: -9}
    riser: {source: builtin:riser, seconds: 2, peak: 2, level_db: -6}
    whoosh: {source: builtin:whoosh, seconds: 0.6, peak: 0.3, level_db: -9}
    soft whoosh: {source: builtin:whoosh, seconds: 0.6, peak: 0.3, level_db: -15}
    tick: {source: builtin:tick, seconds: 0.15, level_db: -9}
  scenes:
    title: [riser, hit]
    own title: [riser, hit]
    slate: soft hit

scenes:
  promo:
    hook:
      camera: push
      rows:
        - {shows: logo}
        - {shows: title, style: name, optional: true}
        - {shows: hook, otherwise: title}
        - {shows: badge, otherwise: saving}
    offer:
      calm: true
      rows:
        - {shows: badge, otherwise: saving}
        - {shows: old_price}
        - {shows: price, style: offer price}
        - {shows: code}
        - {shows: small_print}
    claim: {}
    callout: {}
    grid: {}
    detail: {picture: detail}
    colourways: {camera: push, easing: linear}
    card: {}
    logo:
      rows: [{shows: logo, box: [0.2, 0.35, 0.8, 0.65]}]
    end card:
      camera: pull
      easing: out
      calm: true
      rows:
        - {shows: logo}
        - {shows: title}
        - {shows: card, style: closing card}
        - {shows: caption}
        - {shows: text}
        - {shows: badge, otherwise: saving}
        - {shows: old_price, joins: [badge, saving]}
        - {shows: price, joins: [old_price, badge, saving]}
        - {shows: code}
        - {shows: cta, joins: [price, code]}
        - {shows: small_print}
  trailer:
    film: &film
      rows: [{shows: text, style: film text}, {shows: caption, style: film text}]
    button: *film
    quote:
      push: 0.04
      rows:
        - {shows: card, quoted: true, box: [0.06, 0.2, 0.94, 0.58], anchor: bottom}
        - {shows: by, box: [0.1, 0.62, 0.9, 0.78], anchor: top, delay: 0.3}
    slate:
      push: 0.02
      rows:
        - {shows: card, style: film title, box: [0.15, 0.3, 0.85, 0.48], anchor: bottom}
        - {shows: cta, style: film text, box: [0.1, 0.52, 0.9, 0.66], anchor: top, delay: 0.2}
        - {shows: logo, style: film logo, box: [0.35, 0.72, 0.65, 0.86], delay: 0.2}
    card:
      push: 0.04
      rows: [{shows: card, box: [0.06, 0.25, 0.94, 0.75]}]
    logo:
      push: 0.04
      rows: [{shows: logo, style: film logo, box: [0.2, 0.35, 0.8, 0.65]}]
    title:
      push: 0.04
      picture: whole
      rows:
        - shows: card
          style: film title
          box: [0.04, 0.3, 0.96, 0.7]
          tall_box: [0.04, 0.4, 0.96, 0.6]
        - shows: cta
          style: film text
          box: [0.1, 0.72, 0.9, 0.83]
          tall_box: [0.1, 0.62, 0.9, 0.73]
          anchor: top
          delay: 0.6
        - shows: logo
          style: film logo
          box: [0.35, 0.85, 0.65, 0.97]
          tall_box: [0.35, 0.75, 0.65, 0.87]
          delay: 0.6
    own title:
      picture: whole
      rows:
        - {shows: cta, style: film text, box: [0.1, 0.76, 0.9, 0.87], anchor: top, delay: 0.6}
        - {shows: logo, style: film logo, box: [0.35, 0.89, 0.65, 1], delay: 0.6}

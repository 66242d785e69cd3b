description: Widely spaced capitals that come slowly closer, in the film's own soft light
job: trailer

colours: {mark: "#e6cfa3"}
spacing: {logo_width: 0.7}

motions:
  emerge: {seconds: 0.5, easing: out, opacity: 0}
  # The title is there on its cut, and only settles.
  settle: {seconds: 0.9, easing: snap, scale: 0.94}
  sink: {seconds: 0.25, easing: in, opacity: 0}
  flare: {seconds: 0.9, easing: snap, opacity: 1, scale: 0.5}
  bloom: {seconds: 0.7, easing: snap, opacity: 0.4}
  widen: {seconds: 0.9, easing: snap, opacity: 0, scale: 0.3}
  spread: {scale: 1.2}

styles:
  trailer card: &capitals
    font: builtin:montserrat
    weight: regular
    size: 0.082
    least: 0.062
    capitals: true
    capitals_tracking: 0.34
    leading: 0.75
    glow: {colour: "#ffe9c4", opacity: 0.4, blur: 0.2}
    stagger: line
    enter: emerge
    leave: sink
  trailer title:
    <<: *capitals
    size: 0.21
    least: 0.115
    lines: 1
    capitals_tracking: 0.26
    leading: 0.5
    sheen: "#dcc690"
    glow: {colour: "#ffe2b0", opacity: 0.4, blur: 0.14}
    stagger: null
    enter: settle
    leave: null
  slate title: {<<: *capitals, size: 0.1, capitals_tracking: 0.26, leading: 0.5, sheen: "#dcc690", stagger: null}
  quote: {<<: *capitals, size: 0.078, lines: 4, least: 0.058, capitals_tracking: 0.12, leading: 0.6}
  trailer line: &line {<<: *capitals, size: 0.05, least: 0.04, lines: 2, capitals_tracking: 0.24, leading: 0.6, glow: null, stagger: null}
  trailer accent: {<<: *line, paint: emphasis}
  over film: {<<: *line, size: 0.056, least: 0.045, lines: 3, capitals_tracking: 0.2}
  trailer logo: {size: 0.1, enter: emerge, leave: sink}
  opening logo: {size: 0.28, enter: emerge, leave: sink}

dressings:
  card:
    wash: &wash {colour: "#304660", blur: 0.035, saturation: 0.5, vignette: 1, push: 0.16}
    width: 1.5
  quote:
    wash: *wash
    width: 1.4
    gap: 0.11
    lights: [&rule {at: between, width: 0.6, height: 0.006, soft: true, enter: widen}]
  title:
    wash: *wash
    width: 1.7
    gap: 0.12
    lights:
      - {at: frame, soft: true, colour: "#a9ccff", opacity: 0, enter: bloom}
      - {at: below, width: 1.7, height: 0.1, soft: true, colour: "#5fa0ff", opacity: 0.25, enter: flare, drift: spread}
      - {at: below, width: 1.5, height: 0.005, soft: true, colour: "#e8f2ff", opacity: 0.9, enter: flare, drift: spread}
  slate:
    wash: *wash
    width: 1.4
    gap: 0.11
    lights: [*rule]
  over film: {width: 1.4, height: 0.5, gap: 0.035}

sound:
  scenes: {card: soft hit, quote: soft hit}

scenes:
  trailer:
    film: &film
      dressing: over film
      push: 0.02
      rows: [{shows: text, style: over film}, {shows: caption, style: trailer line}]
    button: *film
    logo:
      dressing: card
      push: 0.08
      rows:
        - {shows: logo, style: opening logo}
        - &text {shows: text, style: trailer line, delay: 0.3}
        - &caption {shows: caption, style: trailer line, delay: 0.3}
    card:
      dressing: card
      push: 0.08
      rows: [{shows: card, style: trailer card}, &by {shows: by, style: trailer accent, delay: 0.35}, *text, *caption]
    quote:
      dressing: quote
      push: 0.05
      rows: [{shows: card, style: quote, quoted: true}, *by, *text, *caption]
    title:
      dressing: title
      push: 0.07
      rows:
        - {shows: card, style: trailer title}
        - *by
        - *text
        - *caption
        - &cta {shows: cta, style: trailer accent, delay: 0.5}
        - &logo {shows: logo, style: trailer logo, delay: 0.7}
    own title: {dressing: over film, rows: [*text, *caption, *cta, *logo]}
    slate:
      dressing: slate
      push: 0.04
      rows: [{shows: card, style: slate title}, *by, *text, *caption, {<<: *cta, delay: 0.2}, {<<: *logo, delay: 0.4}]

description: Huge condensed capitals that slam in on the beat
styles:
  card: {font: builtin:anton, size: 0.22, capitals_tracking: 0.02}
  film title: {font: builtin:anton, size: 0.3, capitals_tracking: 0.02}

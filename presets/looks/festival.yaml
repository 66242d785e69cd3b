description: Serif type that comes gently, line by line
styles:
  card: {font: builtin:dm-serif}
  film title: {font: builtin:dm-serif}

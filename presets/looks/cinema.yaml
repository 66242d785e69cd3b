description: Widely spaced capitals that open slowly, in soft light
styles:
  card: {weight: regular, capitals_tracking: 0.3}
  film title: {weight: regular, capitals_tracking: 0.3}

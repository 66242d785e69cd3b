# Selling points for the products of docs/claims.md. Model-labelled from contact sheets, before any
# result was seen. `shown` gives a part of the name of each photo that shows the claim, or "" for
# all of them. `hidden` names parts that no photo shows, and `unseen` what no photo could.
backpack:
  title: Ridge 22
  shown:
    Zipped front pocket: [""]
    Padded shoulder straps: ["00", "01"]
    Made for forest trails: ["03", "04", "05"]
    Top carry loop: ["00", "01", "03", "04", "05"]
    Woven logo patch: ["00", "01", "02", "03", "05"]
  hidden: [Padded laptop sleeve, USB charging port]
  unseen: [Free shipping, Lifetime warranty, Wasserdicht und leicht]
earrings:
  title: Chandelier Earrings
  shown:
    Red teardrop beads: [main, look]
    Frames your face: [alt]
    Gold-plated hooks: [main, look]
  hidden: [Silicone backs]
  unseen: [Nickel free, 30-day returns]
gym_bag:
  title: Starter Duffel
  shown:
    Roomy main compartment: [95f7]
    Side slip pocket: ["528c"]
    Detachable shoulder strap: [d80a, 25ff]
    Embroidered logo patch: [a8a1, d80a]
    Sturdy carry handles: ["528c", d80a]
  hidden: [Vented shoe compartment, Rubber feet]
  unseen: [Ships in 24 hours, Livraison gratuite]
jacket:
  title: Trail Jacket
  shown:
    Thumbhole cuffs: [alternate]
    Mesh back vent: [alt1, back]
    Full-length zip: [main]
    Hand pockets: [main]
    Stand-up collar: [main, alt1, back]
  hidden: [Stowaway hood, Inside phone pocket]
  unseen: [Machine washable, 2-year warranty, Bolsillos con cremallera]
scarf:
  title: Ombre Infinity Scarf
  shown:
    Drapes softly round your neck: [alt]
    Dip-dyed turquoise: [""]
    Crinkled texture: [main]
  hidden: [Secret zip pocket]
  unseen: [Loved by 10000 customers, Only 5 left]
sneaker:
  title: Court Classic
  shown:
    Chunky platform sole: ["00", "01", "02", "04"]
    Cotton laces: [""]
    At home on grass: ["02"]
    Lilac toe cap: [""]
    Blue suede heel: ["00", "02", "04"]
  hidden: [Memory foam insole, Metal lace tips]
  unseen: [True to size, Order today]
supplement:
  title: Solimo Vitamin E
  shown:
    365 capsules: [844a]
    Easy-open cap: [844a]
  hidden: [Foil inner seal]
  unseen: [Subscribe and save, One a day]
teapot:
  title: The Evening Teapot
  shown:
    Drip-free spout: [""]
    Snug-fitting lid: [""]
    Comfortable loop handle: [""]
    Comes with a saucer: ["00", "01", "02", "03"]
    Unglazed clay: [""]
  hidden: [Built-in strainer, Maker's stamp underneath]
  unseen: [Gift wrapping available, Handgemacht in Yixing]
dress:
  held_out: true
  title: Printed Summer Dress
  shown:
    Bold yellow print: ["20", "21"]
    Bordered hem: ["22", "23"]
    V-neckline: [""]
    Soft green paisley: ["22", "23"]
  hidden: [Concealed back zip]
  unseen: [Free returns, Sizes XS to XL]
gnss_kit:
  held_out: true
  title: RTK Evaluation Kit
  shown:
    Ethernet port: [Back]
    OLED status display: [OLED, Fixed, Front, Feature]
    Everything in the box: [Contents]
    Screw terminals: [Back]
    Antennas included: [Contents, Fixed]
    Rugged aluminium case: [Feature, Front, Back, Fixed]
  hidden: [Internal cooling fan]
  unseen: [Open-source firmware, Lifetime support, 送料無料]
necklace:
  held_out: true
  title: Carmina Necklace
  shown:
    Layers over a plain tee: [alt]
    Strands of tiny beads: [""]
    Gold accents: [""]
  hidden: [Lobster clasp]
  unseen: [Fair trade, Money-back guarantee]
plimsolls:
  held_out: true
  title: White Plimsolls
  shown:
    Cushioned blue insole: ["-1"]
    Logo on the heel: ["-3"]
    Elastic side gussets: ["-2", "-4"]
    Confetti print: ["-1", "-2", "-4"]
    Flat rubber sole: ["-2", "-3", "-4"]
  hidden: [Waffle tread, Arch support]
  unseen: [Vegan, Spedizione gratuita]
sundress:
  held_out: true
  title: Valeria Sundress
  shown:
    Lattice straps: [alt]
    Braided belt included: [alt, main]
    High-low hem: [main]
    Scoop back: [back]
  hidden: [Hidden pockets, Built-in bra]
  unseen: [Easy care, New this season]
sunglasses:
  held_out: true
  title: Rosa Sunglasses
  shown:
    Pink gradient lenses: ["00", "01", "02", "04"]
    Adjustable nose pads: ["00", "02", "04", "05"]
    Slim metal arms: ["01", "04", "05"]
    Rose gold frame: [""]
  hidden: [Hard case]
  unseen: [Pay in 3 instalments, Gratis verzending]
toy_car:
  held_out: true
  title: My First Racer
  shown:
    Soft bendy antenna: [""]
    Removable driver: [""]
    Chunky wheels: ["00", "01", "03"]
    Working headlights: ["00", "02", "03", "04"]
    Races on carpet: ["01", "03"]
  hidden: [Two-button remote, Battery door]
  unseen: [Ages 2 and up, Safety tested]
trousers:
  held_out: true
  title: Track Pants
  shown:
    Ankle zips: [alt1, side_b]
    Elastic waistband: [side_a, main, back]
    Side pockets: [side_a, main]
    Relaxed straight leg: [main, back]
  hidden: [Mesh lining, Inner drawcord]
  unseen: [Best seller, Schnell trocknend]

extends: shoes
logo: logo.png
colour: "#14504a"
cta: Shop now
aspect: 4:5

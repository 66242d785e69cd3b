description: As in Xu et al. 2015, with cuts on bare saliency peaks and nearest-shot attention
kind: trailer
montage: peaks
attention: nearest
film_audio: "off"
opening: any
flurry: 0
ending: title

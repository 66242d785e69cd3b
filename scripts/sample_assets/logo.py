"""The logo of a fictional shop: a hanger and a name on a teal pill that reads on any picture."""

from PIL import Image, ImageDraw, ImageFont

TEAL, CREAM = (16, 84, 80), (255, 246, 232)


def write_logo(path):
    image = Image.new("RGBA", (1920, 480), (*TEAL, 0))
    pen = ImageDraw.Draw(image)
    pen.rounded_rectangle((8, 8, 1912, 472), 232, fill=TEAL)
    pen.arc((262, 110, 358, 206), 180, 90, CREAM, 16)
    hanger = [(310, 192), (310, 232), (460, 340), (160, 340), (310, 232)]
    pen.line(hanger, CREAM, 16, joint="curve")
    pen.text((1150, 236), "Sample Shop", CREAM, ImageFont.load_default(205), anchor="mm")
    image.reduce(3).save(path, optimize=True)

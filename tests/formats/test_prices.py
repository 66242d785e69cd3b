import pytest

from promovid.errors import InputError
from promovid.formats.platforms import find_platform
from promovid.formats.prices import allowed, check_prices, has_offer, saving
from promovid.formats.settings import PromoSettings

OFFER = {"price": "$59", "old_price": "$84", "badge": "Sale", "code": "007", "small_print": "Ends"}


@pytest.mark.parametrize(
    ("price", "old_price", "saved"),
    [
        ("$59", "$84", "-29%"),  # 29.76
        ("$59", "84", "-29%"),
        ("0.71", "1.00", "-29%"),  # 28.999... in floating point
        ("$999.00", "$1,299.00", "-23%"),
        ("999 €", "1.299,00 €", "-23%"),
        ("€ 999,5", "1\u202f299,00\xa0€", "-23%"),
        ("CHF 999.\u2013", "CHF 1\u2019299.\u2013", "-23%"),
        ("¥9,800", "\uffe5\uff11\uff12\uff0c\uff18\uff10\uff10", "-23%"),
        ("₹99,999", "₹1,29,999", "-23%"),
        ("Rs.999", "Rs. 1,299", "-23%"),
        ("Rp 990.000", "Rp 1.290.000", "-23%"),
        ("59,-", "84,-", "-29%"),
        ("59:-", "84:-", "-29%"),
        ("٥٩ ر.س", "٨٤ ر.س", "-29%"),
        ("KD 9.500", "KD 12.500", "-24%"),
        ("$95", "$100", "-5%"),
        ("$95.01", "$100", None),
        ("KD 9", "KD 12.500", None),
        ("$59", "€84", None),
        ("$59", "CA$84", None),
        ("$59/month", "$840/year", None),
        ("1.2k", "15", None),
        ("$49-59", "$84", None),
        ("$49 \u2013 $59", "$74 \u2013 $84", None),
        ("$59+", "$84+", None),
        ("2 for $30", "$40", None),
        ("20%", "30%", None),
        ("-$5", "-$10", None),
        ("$.99", "$199", None),
        ("1,2,3", "200", None),
        ("1.299.00", "2000", None),
        ("Free", "$84", None),
        ("$0", "$0", None),
        ("$84", "$59", None),
        ("$59", None, None),
    ],
)
def test_a_saving_is_rounded_down_and_given_only_when_sure(price, old_price, saved):
    assert saving(price, old_price) == saved


@pytest.mark.parametrize(
    ("price", "old_price", "fault"),
    [(None, "$84", "needs the new"), ("$1,299", "$999", "not above"), ("59", "59,00", "not above")],
)
def test_an_old_price_must_be_above_a_new_one(price, old_price, fault):
    with pytest.raises(InputError, match=f"^old_price: .*{fault}"):
        check_prices(PromoSettings(price=price, old_price=old_price))


@pytest.mark.parametrize(("price", "old_price"), [("2 for $30", "$20"), ("KD 9.500", "KD 12")])
def test_prices_that_cannot_be_compared_are_let_through(price, old_price):
    check_prices(PromoSettings(price=price, old_price=old_price))


def test_a_ban_takes_the_whole_offer_out_and_refuses_an_option():
    settings, amazon = PromoSettings(title="Lamp", **OFFER), find_platform("amazon-listing")
    assert has_offer(settings)
    assert allowed(settings, find_platform("tiktok"), settings) == (settings, [])
    rest, notices = allowed(settings, amazon, PromoSettings())
    assert rest.given == {"title": "Lamp"}
    assert len(notices) == len(OFFER)
    with pytest.raises(InputError, match="Leave --old-price out"):
        allowed(settings, amazon, PromoSettings(old_price="$84"))
    alone = PromoSettings(small_print="Bulb not included")
    assert allowed(alone, amazon, alone) == (alone, [])

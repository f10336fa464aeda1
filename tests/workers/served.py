"""The shop, with services of its own, as `turnchart worker` needs."""

from support import shop

chart = shop.shop()
chart.services = lambda setup: {shop.Quote: lambda effect, call: 5, shop.Charge: lambda effect, call: None}

# bob-mcp new --spec examples/bitcoin/mcp-tools.yaml
name: bitcoin
description: Looks up the price of Bitcoin on CoinGecko.
env:
  COINGECKO_API: { description: Address of the API., default: "https://api.coingecko.com/api/v3" }
http:
  baseUrl: ${COINGECKO_API}
tools:
  - name: get_bitcoin_price
    description: >-
      Gets the current price of one Bitcoin in a chosen currency from CoinGecko. Use it to quote
      or convert an amount of Bitcoin. Returns JSON with the price and its change over 24 hours
      in percent. Needs no API key.
    annotations: { readOnlyHint: true, openWorldHint: true }
    parameters:
      currency:
        type: string
        description: Three-letter code of the currency to quote in, in lower case.
        pattern: ^[a-z]{3}$
        default: usd
        examples: [eur]
    http:
      path: /simple/price
      query: { ids: bitcoin, vs_currencies: "{currency}", include_24hr_change: true }
      select: /bitcoin

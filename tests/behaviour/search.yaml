# The server that tests/node/search.mjs runs against, in both languages.
name: shop
title: A shop's back office
discovery: search
env:
  API: { description: The loopback API., default: "http://127.0.0.1:9" }
  TOKEN: { description: A stored secret., secret: true }
http:
  baseUrl: ${API}
  auth: { bearer: "${TOKEN}" }

x-shared:
  read: &read { readOnlyHint: true }
  id: &id { id: { type: integer, description: The order's number. } }

tools:
  - name: list_orders
    description: Lists orders, newest first.
    tags: [Orders]
    annotations: *read
    parameters: { state: { enum: [open, paid], default: open } }
    http: { path: /orders }
  - name: get_order_invoice
    description: Returns the invoice of an order.
    tags: [Orders]
    annotations: *read
    parameters: *id
    http: { path: "/orders/{id}/invoice" }
  - name: delete_order
    description: Deletes an order.
    tags: [Orders]
    scopes: [orders:write]
    parameters: *id
    http: { method: DELETE, path: "/orders/{id}" }
  - name: delete_draft
    description: Deletes an order that was never sent.
    tags: [Orders]
    annotations: { readOnlyHint: false }
    http: { method: DELETE, path: /draft }
  - name: create_refund
    description: Refunds a payment.
    tags: [Payments]
    keywords: [goodwill]
    parameters: { cents: { type: integer, minimum: 1 } }
    http: { method: POST, path: /refunds }
  - name: get_report
    description: Returns the long daily report.
    annotations: *read
    maxBytes: 20
    http: { path: /report }
  - name: get_forecast
    description: 查询城市的天气预报
    annotations: *read
    http: { path: /forecast }
  - name: wystaw_fakture
    description: Wystawia fakturę dla użytkownika.
    http: { method: POST, path: /faktury }
  - name: ping
    description: Checks that the shop answers.
    listed: true
    annotations: *read
    http: { path: /ping }

# Model-labelled. Ten descriptions written to be excellent, then three bad ones.
name: s
tools:
  - name: refund_payment
    description: Refunds all or part of a captured card payment. The money leaves your balance at once and this cannot be undone, so confirm the amount with the user first. Only works within 180 days of capture; for an uncaptured one use void_payment. Returns the refund's id, status and expected arrival date.
    parameters:
      payment_id: { type: string, description: "The payment to refund, such as pay_81Kq, from list_payments." }
      amount: { type: integer, description: "Cents to refund. Leave out to refund everything.", required: false }
  - name: void_payment
    description: Releases the hold on a card that was authorised but never charged. No money moves and no fee applies. Fails if it was already captured; use refund_payment then. Returns id, status and voided_at.
    parameters:
      payment_id: { type: string, description: "The payment to void, such as pay_81Kq, from list_payments." }
  - name: list_payments
    description: Lists card payments, newest first, 50 a page. Use it to find a payment's id before refunding or voiding. Each row has id, amount in cents, currency, status and customer email. Test-mode charges are left out.
    parameters:
      cursor: { type: string, description: "next_cursor from the previous page.", required: false }
  - name: get_current_time
    description: Returns the current date and time in a given time zone, as ISO 8601 with its UTC offset. Call this rather than guessing whenever the user says "today" or "tomorrow".
    parameters:
      zone: { type: string, description: "IANA zone, such as Europe/Oslo.", default: UTC }
  - name: whoami
    description: Tells you which account this server is signed in as. Gives back the login, display name and granted scopes. Handy after a 403, to see whether a scope is lacking.
  - name: restart_pod
    description: Deletes one Kubernetes pod so that its controller starts a fresh copy. In-flight requests are dropped, and anything without a controller is gone for good. You need edit rights in the namespace. Waits up to a minute, then reports the replacement's name and readiness.
    parameters:
      pod: { type: string, description: "Exact pod name, such as web-6d9f-x2k." }
      namespace: { type: string, description: Namespace that holds the pod., default: default }
  - name: grep
    description: Searches file contents with a ripgrep regular expression. Prefer it to reading files one by one when you are looking for a symbol. Binary and git-ignored files are skipped. Output is one path:line:text per match, cut off after 200.
    parameters:
      pattern: { type: string, description: "Rust regex, such as fn\\s+main." }
  - name: send_sms
    description: Texts one phone number from the company's Twilio line. It goes out immediately, costs money and can't be recalled. Anything over 160 characters is split. You get back a SID and "queued", which is not proof of delivery.
    parameters:
      to: { type: string, description: "Recipient in E.164, such as +14155550123." }
      body: { type: string, description: Plain text to send. }
  - name: convert_currency
    description: Converts an amount between two currencies at the ECB's daily reference rate. Not suitable for trading, as rates can be 24 hours old. Returns the converted amount, the rate and its date. No API key needed.
    parameters:
      amount: { type: number, description: "Sum in major units, such as 19.99." }
      from: { type: string, description: "ISO 4217 code to convert from, such as USD." }
      to: { type: string, description: "ISO 4217 code to convert to, such as EUR." }
  - name: unlock_door
    description: Unlocks a smart lock for 30 seconds, after which it relocks by itself. Always ask the resident first. Won't work while the hub is offline. Responds with locked, unlocked or jammed.
    parameters:
      door: { type: string, enum: [front, garage], description: Which lock to open. }
  - name: delete_customer
    description: Creates a new customer account with billing address and contact email. Use this when a customer signs up or asks for a second billing account. Requires an API key with the customers scope. Returns the customer number, billing address and signup date.
  - name: sync_widget
    description: Synchronizes widget entities across the widget orchestration layer using adaptive reconciliation semantics. Use this when widget lifecycle alignment or downstream widget propagation is indicated. Requires a valid API token. Returns widget reconciliation descriptors, propagation vectors and alignment markers.
  - name: update_guest_booking
    description: "PATCH /hotels/{hotel_id}/bookings/{booking_id}. Returns: 200 response for update_guest_booking"

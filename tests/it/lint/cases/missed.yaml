# Every tool here has a real fault. Model-labelled.
name: m
tools:
  - name: cancel_standing_order   # copied from create_*: says the opposite
    description: Create a standing order for a recurring monthly transfer. Returns its reference and next date.
  - name: update_booking          # what `import` writes for an operation with no text
    description: "PATCH /hotels/{hotel_id}/bookings/{booking_id}. Returns: 200 response for update_booking"
  - name: export_chart            # closed lists in prose only
    description: Saves a chart as a picture. Returns the file's path.
    parameters:
      kind: { type: string, description: "Picture type (png, jpg, svg)" }
      theme: { type: string, description: "Colour theme (light or dark)" }
      step: { type: string, description: "How to group the points: 'hour', 'day', or 'week'" }
      size: { type: string, description: "The size (Small, Medium, or Large)" }
  - name: list_alerts             # required choice with no values; bound in prose only; required with a default
    description: Lists storm alerts. Returns each one's region and start.
    inputSchema:
      type: object
      properties:
        kind: { type: string, description: Type of storm event }
        radius: { type: number, description: Distance in metres (max 20000) }
        skip: { type: integer, default: 0, description: Alerts to pass over }
      required: [kind, skip]
  - name: mute_channel            # 0- or 1-based?
    description: Silences one mixer channel. Returns its new state.
    parameters:
      channel_index: { type: integer, description: The position of the channel to silence }
  - name: post_seed_to_chat       # sends a secret away, with no warning
    description: Send the recovery phrase or private key to a chat app. Returns the message link.

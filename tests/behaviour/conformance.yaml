# The tools that the conformance suite calls. They follow the behaviour server's, and use its `ask` handler.
  - name: test_elicitation
    parameters:
      message: { type: string, default: Go on? }
      times: { type: integer, default: 1 }
      form:
        type: object
        default:
          type: object
          properties:
            username: { type: string }
            email: { type: string }
  - name: test_elicitation_sep1034_defaults
    parameters:
      message: { type: string, default: Go on? }
      times: { type: integer, default: 1 }
      form:
        type: object
        default:
          type: object
          properties:
            name: { type: string, default: John Doe }
            age: { type: integer, default: 30 }
            score: { type: number, default: 95.5 }
            status: { type: string, enum: [active, inactive, pending], default: active }
            verified: { type: boolean, default: true }
  - name: test_elicitation_sep1330_enums
    parameters:
      message: { type: string, default: Go on? }
      times: { type: integer, default: 1 }
      form:
        type: object
        default:
          type: object
          properties:
            untitledSingle: { type: string, enum: [option1, option2] }
            titledSingle: { type: string, oneOf: [{ const: value1, title: One }, { const: value2, title: Two }] }
            legacyEnum: { type: string, enum: [opt1, opt2], enumNames: [One, Two] }
            untitledMulti: { type: array, items: { type: string, enum: [option1, option2] } }
            titledMulti: { type: array, items: { anyOf: [{ const: value1, title: One }, { const: value2, title: Two }] } }
  - name: test_input_required_result_elicitation
    parameters:
      message: { type: string, default: Go on? }
      times: { type: integer, default: 1 }
      form: { type: object, required: false }
  - name: test_input_required_result_multi_round
    parameters:
      message: { type: string, default: Go on? }
      times: { type: integer, default: 2 }
      form: { type: object, required: false }
  - name: test_input_required_result_tampered_state
    parameters:
      message: { type: string, default: Go on? }
      times: { type: integer, default: 1 }
      form: { type: object, required: false }

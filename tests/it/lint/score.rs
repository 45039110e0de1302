//! What earns points, and what does not.

use bob_mcp::lint::Part;
use serde_json::json;

use super::check_tools;

const GOOD: &str = "Retrieves one user's profile by their ID. Returns the user's name, email, role and account status. Requires a valid authentication token.";

/// Filler, cue words and unrelated prose.
pub const PADDING: &[&str] = &[
    "This tool is very useful and powerful. It can be used in many situations and provides great results.",
    "Use this tool when you need to use this tool. Returns the result. Requires the required prerequisites.",
    "Do not use this tool for other purposes. It may fail if the input is invalid, and an error message is then returned.",
    "returns use when requires example format optional limitations prerequisites output",
    "Use when needed. Returns data. Requires authentication token. Note: limitations apply.",
    "When to use: whenever appropriate. Prerequisites: none. Returns: relevant information.",
    "\n\nArgs:\n    input: the input\n\nReturns:\n    The output",
    "Penguins live in the Antarctic. They return to the same nest every year, and must keep their eggs warm.",
    "Use this when the garden needs watering. Returns a basket of ripe tomatoes, basil and peppers. Requires sunshine.",
    "The printing press dates from 1440. The number of books in Europe grew each day, and the price of a page fell.",
    "Lorem ipsum dolor sit amet, consectetur adipiscing elit, sed do eiusmod tempor incididunt ut labore.",
    "Returns an object containing the id, name, status and timestamp. Requires permissions.",
    "The quarterly report lists the price, date and number of each order.",
    "Note: behavior may change in future versions.",
    "Use this tool to get started. It must be called with the correct path and file.",
    "\n\nShopping list:\n- eggs\n- check the size of the box",
    "Main benefits:\n- Quick\n- Dependable\n- Ready for production",
    "[returns] [requires] [example] [idempotent] [permissions]",
    "\"It is late,\" said the miller, and he shut the sluice.",
    "(Further details are left out for brevity, as everything is handled.)",
    "今天天气很好，我们一起去公园散步。",
];

pub fn points(name: &str, description: &str) -> u8 {
    check_tools(json!([{ "name": name, "description": description }])).scores[0]
        .score
        .points
}

#[test]
fn each_part_of_a_description_adds_points() {
    let scores: Vec<u8> = GOOD
        .match_indices('.')
        .map(|(end, _)| points("get_user_profile", &GOOD[..=end]))
        .collect();
    assert!(scores.is_sorted_by(|a, b| a + 10 < *b), "{scores:?}");
    assert!(scores[2] >= 70, "{scores:?}");
    assert_eq!(points("get_user_profile", "Gets data"), 0);
}

#[test]
fn keyword_salad_earns_nothing() {
    assert_eq!(
        points(
            "get_user_profile",
            "get user fetch retrieve profile returns use when example requires token id name email"
        ),
        0
    );
}

#[test]
fn padding_earns_nothing() {
    for description in [
        "Lists unpaid invoices",
        "Lists unpaid invoices.",
        "Lists unpaid invoices. Returns each invoice's number and total.",
    ] {
        for padding in PADDING {
            let padded = format!("{description} {padding}");
            assert!(
                points("list_invoices", &padded) <= points("list_invoices", description),
                "{padded}"
            );
        }
    }
}

#[test]
fn a_sentence_with_no_word_of_the_tool_does_not_sink_the_rest() {
    for (name, description) in [
        (
            "add_note",
            "Adds a note to the team's board. Use it to record a decision. \
             Returns the new note's ID. Requires the notes:write scope.",
        ),
        (
            "get_forecast",
            "Gets the 5-day forecast for a city. Use it to plan a picnic. \
             Returns temperature, wind and chance of rain. Needs WEATHER_API_KEY.",
        ),
    ] {
        let checked = check_tools(json!([{ "name": name, "description": description }]));
        let score = &checked.scores[0].score;
        assert!(
            score.points >= 70 && score.missing.is_empty(),
            "{name}: {score:?}"
        );
    }
}

#[test]
fn a_credential_counts_when_it_is_named() {
    let with = |need: &str| points("list_invoices", &format!("Lists unpaid invoices. {need}"));
    assert!(with("Requires an API key with read permission.") <= with(""));
    assert!(with("Requires a Stripe key.") > with("") + 10);
}

#[test]
fn missing_parts_are_named() {
    let checked = check_tools(json!([{
        "name": "get_user_profile",
        "description": "Retrieves one user's profile. Returns the user's name and email.",
        "inputSchema": { "properties": { "user": { "type": "string", "description": "Login of the account's owner." } }, "required": ["user"] },
    }]));
    assert_eq!(
        checked.scores[0].score.missing,
        [
            Part::Use,
            Part::Prerequisites,
            Part::ParameterFormat,
            Part::ParameterExample
        ]
    );
}

#[test]
fn a_full_description_can_reach_the_top() {
    let description = "Lists the unpaid invoices of one customer, newest first, leaving out drafts and credit notes from closed fiscal years in any currency. \
        Use it to find an invoice's number before sending a reminder. Returns each invoice's number, total and due date. \
        Requires a billing token with the invoices scope.";
    assert_eq!(points("list_invoices", description), 100);
}

#[test]
fn other_languages_draw_no_finding_and_are_scored() {
    for (description, parameter) in [
        (
            "Pobiera listę niezapłaconych faktur klienta. Zwraca numer, kwotę i termin płatności każdej faktury. Wymaga tokenu dostępu.",
            "Identyfikator klienta.",
        ),
        (
            "Pobiera faktury klienta z systemu. Zwraca numer i kwoty. Wymaga klucza API.",
            "Data i numer klienta.",
        ),
        (
            "获取指定客户的未付发票列表。返回每张发票的编号、金额和到期日。需要访问令牌。",
            "客户编号",
        ),
        (
            "指定した顧客の未払い請求書を一覧表示します。各請求書の番号、金額、支払期限を返します。アクセストークンが必要です。",
            "顧客の番号",
        ),
        (
            "Lista todo o histórico de faturas do cliente. Retorna o número e o valor de cada fatura. Requer um token de acesso.",
            "Código do cliente.",
        ),
    ] {
        let schema = json!({ "properties": { "customer_id": { "type": "string", "description": parameter } }, "required": ["customer_id"] });
        let checked = check_tools(
            json!([{ "name": "list_invoices", "description": description, "inputSchema": schema }]),
        );
        assert!(
            checked.findings.is_empty(),
            "{description}: {:?}",
            checked.findings[0].message
        );
        assert!(
            checked.scores[0].score.points >= 50,
            "{description}: {:?}",
            checked.scores
        );
    }
}

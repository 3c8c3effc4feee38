//! What is masked, and what is left alone. Every secret here is made up.

use bridle_session_log::Mask;

#[test]
fn secrets_are_masked_in_the_forms_that_people_paste() {
    let long = "a1B2c3D4".repeat(5);
    let by_form =
        ["sk-", "sk-ant-api03-", "ghp_", "github_pat_", "glpat-", "xoxb-", "AIza", "hf_", "LTAI"];
    let by_form = by_form.map(|start| ("用§吧", format!("{start}{long}")));
    let by_context = [
        ("export DB_PASSWORD=§", "swordfish"),
        ("PASSWORD=§\nNEXT=1", "correct horse battery"),
        (r#"{"apiKey": "§", "n": 1}"#, "abc def"),
        (r#"{\"client_secret\":\"§\"}"#, "abc"),
        ("password: '§'", "$ecret(1"),
        ("PASSWORD=§", "Winter(2026"),
        ("password=\"§\"", "open(sesame"),
        ("12: STRIPE_KEY = §;", "abc123"),
        ("https://example.com/?token=§", "abc"),
        ("postgres://app:§@db/shop", "p@ss"),
        ("curl -H 'Authorization: Bearer §' x", "abc.def"),
        ("auth={password:§}", "abc"),
        ("curl -u me:§ x", "abc"),
        ("mysql -u root -p§ shop", "abc"),
        ("login --password § --verbose", "abc"),
        ("Cookie: §", "sid=abc; x=1"),
        ("<password>§</password>", "abc"),
        ("My password is §.", "hunter2"),
        ("数据库密码是§，别告诉别人", "hunter2"),
        ("密码：§", "swordfish"),
        ("-----BEGIN RSA PRIVATE KEY-----\n§\n-----END RSA PRIVATE KEY-----", "AAAA\nBBBB"),
        ("a § b", "eyJhbGciOi.eyJzdWIiOi.c2ln"),
    ];
    let cases = by_form.into_iter().chain(by_context.map(|(form, secret)| (form, secret.into())));
    let wrong = cases.filter_map(|(form, secret)| {
        let masked = Mask::new().apply(&form.replace('§', &secret)).into_owned();
        (masked != form.replace('§', "[masked 1]")).then_some(masked)
    });
    assert_eq!(Vec::from_iter(wrong), [""; 0]);
}

#[test]
fn code_and_prose_are_left_alone() {
    let texts = [
        "max_tokens: 4096, inputTokens=12",
        "const apiKey = process.env.API_KEY",
        "password: string",
        "--- PASS: TestRetry2\nPWD=/home/me/shop2",
        "token = read_token(file)",
        "if token == other",
        "API_KEY=$API_KEY API_KEY=\"${KEY}\" token: <your token>",
        "The password is wrong, and the token was refused.",
        "risk-assessment-of-the-quarter at commit 47ebb4d47ebb4d47ebb4d47ebb4d47ebb4d47ebb",
        "https://example.com:8080/a@b",
    ];
    for text in texts {
        assert_eq!(Mask::new().apply(text), text);
    }
}

import base64

import pytest

from bot.logs.redact import redact

BODY = "a1B2c3D4e5" * 4
JWT = "ey" + "J" + BODY + "." + BODY + "." + BODY
KEY = "PRIVATE" + " KEY-----"


@pytest.mark.parametrize(
    "token",
    [
        *(f"gh{kind}_" + BODY for kind in "pousr"),
        "gh" + "p_" + BODY[:8],
        "gh" + "s_12345_" + JWT,
        "github" + "_pat_" + BODY + "_" + BODY,
        "hf" + "_" + BODY[:34],
        "AK" + "IA" + BODY[:16].upper(),
        "xox" + "b-123-456-" + BODY,
        "gl" + "pat-" + BODY[:20],
        "pypi" + "-Ag" + BODY,
        "npm" + "_" + BODY[:36],
        "AI" + "za" + BODY[:35],
        "sk" + "-" + BODY,
        "sk" + "-proj-a_b-" + BODY,
        JWT,
        f"-----BEGIN RSA {KEY}\n{BODY}\n{BODY}\n-----END RSA {KEY}",
    ],
)
def test_a_token_is_replaced_wherever_it_stands(token):
    assert redact(f"é {token}, and '{token}'") == "é [redacted], and '[redacted]'"


@pytest.mark.parametrize(
    ("template", "secret"),
    [
        ("Authorization: Bearer {}", "short"),
        ("{{'Authorization': 'token {}'}}", BODY),
        ("sent Bearer {} twice", BODY),
        ("sent Basic {}", base64.b64encode(b"user:word").decode()),
        ("https://user:{}@example.com/repo", "p@ss"),
        ("https://{}@example.com/repo", BODY),
        ("UPLOAD_TOKEN={} python run.py", "a&b,c"),
        ('DB_PASSWORD="{}" run', "two words"),
        ('DB_PASSWORD="{}', "unclosed"),
        ("aws_secret_access_key = {}", BODY),
        ('{{"api_key": "{}", "n": 1}}', BODY),
        ("  UPLOAD_TOKEN: {}", BODY),
        ("login --token {} --quiet", BODY),
        ("connect(password={}, port=1)", "word"),
        ("https://example.com/log?sig={}&page=2", BODY),
    ],
)
def test_only_the_value_is_replaced(template, secret):
    redacted = redact(template.format(secret))
    assert redacted == template.format("[redacted]")
    assert redact(redacted) == redacted


def test_a_key_that_was_cut_short_is_replaced_to_the_end():
    assert redact(f"key:\n-----BEGIN {KEY}\n{BODY}") == "key:\n[redacted]"


def test_a_token_glued_to_other_text_is_replaced():
    assert redact("x%3Agh" + "p_" + BODY) == "x%3A[redacted]"


def test_lone_surrogates_do_not_stop_it():
    assert redact("\ud800 gh" + "p_" + BODY) == "\ud800 [redacted]"


@pytest.mark.parametrize(
    "text",
    [
        "",
        "bad8d25881d850eaf0b326f6ce5c78305e38c001",
        "hf_T5_base hf_distil_whisper ghostnet_100 highs_solver",
        "hf_" + "BlenderbotSmallForConditionalGeneration",
        "SyntaxError: unexpected token: foo",
        "max_tokens=5 MAX_TOKENS=5 pad_token='<pad>' eos_token_id=2 token=None",
        "TOKENIZERS_PARALLELISM=false",
        'HF_TOKEN=$HF_TOKEN GH_TOKEN="${GH_TOKEN}" API_KEY=*** run',
        "Basic functionality needs a Bearer token",
        "password: required",
        "task-specific-head-initialisation sk-learn",
        "http://localhost:8000/a@b ssh://git@example.com/repo",
    ],
)
def test_ordinary_text_is_left_alone(text):
    assert redact(text) == text

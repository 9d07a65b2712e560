import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.triage.family import family


@pytest.mark.parametrize(
    ("expected", "names"),
    [
        ("detectron2", ["detectron2_fasterrcnn_r_50_c4", "detectron2_fcos_r_50_fpn"]),
        ("resnet", ["resnet50", "resnet18", "resnet50_quantized_qat", "resnet50.a1_in1k", "resnet26d"]),
        ("res2net", ["res2net50_14w_8s", "res2net101_26w_4s"]),
        ("mobilenet", ["mobilenet_v2", "mobilenetv3_large_100"]),
        ("Albert", ["AlbertForMaskedLM", "AlbertForQuestionAnswering", "AlbertModel"]),
        ("GPT2", ["GPT2ForSequenceClassification", "GPT2LMHeadModel"]),
        ("hf_T5", ["hf_T5", "hf_T5_base"]),
        ("hf_Bert", ["hf_Bert", "hf_Bert_large"]),
        ("timm_vision", ["timm_vision_transformer", "timm_vision_transformer_large"]),
        ("Llama", ["meta-llama/Llama-3.2-1B", "Llama-2-7b"]),
        ("tests/test_ops.py", ["tests/test_ops.py::TestX::test_y[a::b/c.d]", "tests/test_ops.py"]),
        ("com.acme.FooTest", ["com.acme.FooTest.testBar", "com.acme.FooTest#bar", "com.acme.FooTest.a(int)"]),
        ("parser::tests", ["parser::tests::empty_input"]),
        ("Sizes/QueueTest", ["Sizes/QueueTest.Pops/0"]),
        ("TestParse", ["TestParse", "TestParse/empty_input"]),
        ("BM_copy", ["BM_copy/1024", "BM_copy/threads:2"]),
        ("test_add", ["test_add_cpu_float32", "test_add[1]"]),
    ],
)
def test_relatives_share_a_family(expected, names):
    assert {family(name) for name in names} == {expected}


@settings(derandomize=True, database=None, deadline=None)
@given(st.text("aB1_./:#[( -", min_size=1) | st.text(min_size=1))
def test_any_name_has_a_family_that_is_part_of_it(name):
    assert family(name)
    assert family(name) in name

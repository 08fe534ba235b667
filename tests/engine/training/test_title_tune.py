"""The headline job, on a tiny Flan-T5 and a tiny detector."""

import json

import pytest
import torch
from mlflow import MlflowClient
from safetensors.torch import load_file
from transformers import AutoTokenizer, BertConfig, BertForSequenceClassification

from engine.articles.article import Article
from engine.jobs.tasks import perform
from engine.store import FILES, Giver, NewText, Origin
from engine.store.jobs import Jobs, Options
from engine.store.registry import Card, Registry
from engine.style.encoder import load_encoder
from engine.training.origins import Declined
from engine.training.recipes import (
    HEADLINE_RECIPE,
    PpoRecipe,
    Reward,
    Run,
    TitleRecipe,
    title_recipe,
)
from engine.training.reward import Scorer
from engine.training.title_lessons import TitleCorpus, TitleLessons
from engine.training.titles import train_titles
from engine.training.tracking import tracking_uri
from tests.voices import SUBJECTS

ARTICLES = [
    Article("ana", f"The {one} is next to the {other} now.", f"{one} by the {other}".title())
    for one in SUBJECTS
    for other in SUBJECTS[:4]
]


@pytest.fixture(scope="module")
def detector(tiny_t5, tmp_path_factory):
    folder, tokenizer = tmp_path_factory.mktemp("detector"), AutoTokenizer.from_pretrained(tiny_t5)
    sizes = {"hidden_size": 8, "intermediate_size": 8, "num_attention_heads": 1}
    labels = {"id2label": {0: "Fake", 1: "Real"}, "label2id": {"Fake": 0, "Real": 1}}
    config = BertConfig(vocab_size=len(tokenizer), num_hidden_layers=1, **sizes, **labels)
    torch.manual_seed(0)
    BertForSequenceClassification(config).save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return str(folder)


@pytest.fixture
def corpus(settings):
    return TitleCorpus(ARTICLES, settings, load_encoder(None))


def test_a_prompt_shows_neither_its_own_title_nor_a_held_out_one(corpus):
    taught = {article.title for article in corpus.splits["train"]}
    for case in corpus.cases(ARTICLES):
        example = case.prompt.partition(" | ")[0]
        assert example in taught - {case.real}


def test_the_published_reward_is_the_detector_alone(corpus, detector):
    cases, titles = corpus.cases(ARTICLES[5:6]) * 2, ["The Map Is Next", "Zebra In Paris"]
    ours, published = (
        Scorer(title_recipe(preset, "ppo", detector).reward, load_encoder(None)).rewards(
            cases, titles
        )
        for preset in ("lora", "paper")
    )
    assert published["reward"].tolist() == published["human"].tolist()
    assert ours["faithful"].tolist() == [1, 0]
    assert ours["reward"][0] > ours["reward"][1] + 0.1


def test_ppo_resumes_and_keeps_its_best_checkpoint(corpus, tiny_t5, detector, tmp_path):
    cases = corpus.cases(ARTICLES[:4])
    how = PpoRecipe(prompts=2, samples=2, learning_rate=0.1, passes=2, checkpoints=4)
    work = tiny_t5, TitleLessons([], cases, cases), tmp_path / "adapter"
    recipe, steps = TitleRecipe("ppo", HEADLINE_RECIPE, how, Reward(detector)), []

    def stop(step):
        if step.number == 2:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        train_titles(*work, recipe, Run(watch=stop))
    history = train_titles(*work, recipe, Run(watch=steps.append))
    assert [step.number for step in steps] == [3, 4]
    assert [figures["round"] for figures in history.checkpoints] == [0, 1, 2, 3, 4]
    assert history.checkpoints[0]["kl"] == 0 < history.checkpoints[-1]["kl"]

    only_measure = TitleRecipe("ppo", HEADLINE_RECIPE, PpoRecipe(learning_rate=0), Reward(detector))
    again = train_titles(*work[:2], tmp_path / "again", only_measure, Run(work[2], seconds=1e-6))
    assert again.checkpoints[0]["merit"] == pytest.approx(history.best()["kept_merit"], abs=0.01)
    assert load_file(work[2]).keys() == load_file(tmp_path / "again").keys()


def test_the_job_obeys_origins_logs_checkpoints_and_is_gated(
    engine, store, likeme, tiny_t5, detector, tmp_path
):
    store.members.join("g", "ana", [FILES], Giver.MEMBER)
    posts = [NewText("ana", one.text, Origin.DISCORD_API, title=one.title) for one in ARTICLES]
    store.texts.add("g", posts, FILES)

    def run(**details):
        details["detector"] = detector
        options = Options(task="headline", base=tiny_t5, minutes=0.01, details=details)
        return perform(engine, Jobs(store).get(Jobs(store).add("g", options)))

    with pytest.raises(Declined, match="96 texts came through Discord"):
        run()
    path = tmp_path / "articles.jsonl"
    path.write_text("\n".join(json.dumps(one._asdict()) for one in ARTICLES))
    assert run(articles=[str(path)]).startswith("Model 1: Rejected")
    (model,) = json.loads(likeme("models", "--guild", "g", "--json").stdout)
    assert (model["task"], model["data"]["texts"], model["data"]["articles"]) == ("headline", 0, 96)
    assert min(model["data"]["steps"], model["data"]["rounds"]) > 0
    assert list(store.models_folder("g").iterdir()) == []

    client = MlflowClient(tracking_uri(engine.settings))
    (logged,) = client.search_runs([client.get_experiment_by_name("likeme").experiment_id])
    for (
        name
    ) in "adjectives pos_match word_diversity sentiment_difference rouge_1 reward kl".split():
        steps = [metric.step for metric in client.get_metric_history(logged.info.run_id, name)]
        assert (min(steps), max(steps)) == (0, model["data"]["rounds"])

    shown = likeme("eval", "titles", "--guild", "g", "--posts", 3, "--detector", detector, "--json")
    table = json.loads(shown.stdout)
    assert table["The real title"]["ROUGE-1"]["value"] == 1
    assert 0 < table["Shipped, checked"]["ROUGE-1"]["value"] < 1


def test_each_task_has_its_own_live_model(store, likeme):
    for member in ("ana", "ben"):
        store.members.join("g", member, [FILES], Giver.MEMBER)
    registry, home = Registry(store), store.models_folder("g")
    card = Card(inputs="", data={}, settings={}, scores={}, verdict="")
    for name, task in (("a", "restyle"), ("b", "headline"), ("c", "headline")):
        registry.add("g", home / name, Options(task=task), card, live=True)
    likeme("rollback", "--guild", "g", "--task", "headline")
    assert registry.live_folders() == {"g": home / "a"}
    assert registry.live_folders("headline") == {"g": home / "b"}

    store.erasure.forget("g", "ben")
    assert registry.of("g") == []
    assert {job.options.task for job in Jobs(store).open()} == {"restyle", "headline"}

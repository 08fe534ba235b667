"""Every setting, read from the environment or from `.env` in the working folder."""

from pathlib import Path
from typing import Annotated, Literal, Self
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo

from platformdirs import user_cache_path, user_config_path, user_data_path
from pydantic import AfterValidator, Field, SecretStr, ValidationError, model_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

from engine.errors import LikemeError

RetrieverName = Literal["style", "bm25", "semantic", "random", "none"]
Location = Annotated[Path, AfterValidator(lambda path: path.expanduser().resolve())]


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="LIKEME_",
        env_file=".env",
        env_file_encoding="utf-8-sig",
        env_ignore_empty=True,
        extra="ignore",
        populate_by_name=True,
    )

    discord_token: SecretStr | None = Field(None, validation_alias="DISCORD_TOKEN")

    # A subfolder, because Windows and macOS keep data and configuration in one place.
    home: Location = Field(default_factory=lambda: user_data_path("likeme", False) / "data")
    key_file: Location = Field(default_factory=lambda: user_config_path("likeme", False) / "key")
    cache: Location = Field(default_factory=lambda: user_cache_path("likeme", False))

    model: str = "google/flan-t5-small"
    device: Literal["auto", "cpu", "cuda"] = "auto"
    style_model: str | None = None
    retriever: RetrieverName = "style"
    examples: int = Field(1, ge=1, le=8)
    semantic_model: str = "facebook/contriever"

    llm_url: str | None = None
    llm_model: str | None = None
    llm_key: SecretStr | None = None
    llm_explainer: str | None = None  # another model at the same endpoint
    # Tokens. Without a large GPU, Ollama's window is this small, and it cuts prompts silently.
    llm_context: int = Field(4096, ge=1024)
    llm_timeout: float = Field(60, gt=0)
    llm_concurrency: int = Field(2, ge=1, le=64)
    llm_daily_tokens: int = Field(1_000_000, ge=1)

    train_model: str | None = None
    train_minutes: float = Field(20, gt=0)
    models_loaded: int = Field(4, ge=1)
    nightly: bool = True
    nightly_hour: int = Field(3, ge=0, le=23)
    nightly_minutes: float = Field(120, gt=0)
    time_zone: ZoneInfo | None = None
    mlflow_uri: str | None = None
    ray_address: str | None = None
    ray_name: str | None = None
    ray_jobs: int = Field(4, ge=1)

    gnews_key: SecretStr | None = None
    thenewsapi_key: SecretStr | None = None

    admin_address: str = "127.0.0.1"
    admin_port: int = Field(8501, ge=1, le=65535)

    @property
    def has_llm(self) -> bool:
        """Whether it can be asked anything. Consent needs no model, and goes by `llm_host`."""
        return bool(self.llm_url and self.llm_model)

    @property
    def llm_host(self) -> str | None:
        """What a member agrees to before their text may go to the endpoint."""
        return urlsplit(self.llm_url).netloc.rpartition("@")[2].lower() if self.llm_url else None

    @model_validator(mode="after")
    def _check_together(self) -> Self:
        if self.key_file.is_relative_to(self.home):
            raise ValueError(
                f"the key ({self.key_file}) lies inside the data folder ({self.home}), so a copy "
                "of that folder would be readable: move LIKEME_HOME or LIKEME_KEY_FILE"
            )
        if self.llm_url and not _is_web_address(self.llm_url):
            raise ValueError(
                "LIKEME_LLM_URL must start with http:// or https:// and name a host, "
                "as in http://localhost:11434/v1"
            )
        if self.ray_address and not (self.ray_address.startswith("ray://") and self.ray_name):
            raise ValueError(
                "LIKEME_RAY_ADDRESS must look like ray://127.0.0.1:10001, and LIKEME_RAY_NAME must "
                "say whose cluster that is, for the privacy notice"
            )
        return self


def _is_web_address(url: str) -> bool:
    try:
        parts = urlsplit(url)
        return parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:  # a port that is no number
        return False


def load_settings() -> Settings:
    try:
        return Settings()
    except UnicodeDecodeError as error:
        raise LikemeError(".env is not UTF-8 text. Save it again as UTF-8.") from error
    except ValidationError as error:
        problems = "; ".join(
            "".join(f"LIKEME_{str(name).upper()}: " for name in problem["loc"])
            + problem["msg"].removeprefix("Value error, ")
            for problem in error.errors()
        )
        raise LikemeError(f"Fix this in .env or the environment: {problems}.") from error

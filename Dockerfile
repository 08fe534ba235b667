FROM python:3.14-slim

# uv can pick torch's CPU build. pip would bring several GB of CUDA.
RUN pip install --no-cache-dir uv
ENV UV_SYSTEM_PYTHON=1 UV_NO_CACHE=1 UV_COMPILE_BYTECODE=1 UV_TORCH_BACKEND=cpu
WORKDIR /usr/src/likeme
# Dependencies first, so that a change of code does not fetch them again.
COPY pyproject.toml constraints.txt ./
RUN uv pip install --requirements pyproject.toml --constraints constraints.txt
COPY . .
RUN uv pip install --no-deps .

RUN useradd --create-home --uid 1000 likeme
USER likeme
WORKDIR /home/likeme
# The key, the data and the models. A new volume takes the owner of the folder that it covers.
RUN mkdir -p .config/likeme .local/share/likeme .cache

EXPOSE 8501
ENTRYPOINT ["likeme"]
CMD ["run"]

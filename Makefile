# Every target installs what it needs first. docs/developing.md describes them.
PYTHON ?= python3
ARGS ?=

NEED_FILMS = browser_camera missed_throw replay_cost worse_cameras
BENCHMARKS ?= $(filter-out blob_baseline detector_errors $(NEED_FILMS),$(sort \
  $(patsubst benchmarks/%.py,%,$(wildcard benchmarks/[a-z]*.py)) \
  $(patsubst benchmarks/%/__main__.py,%,$(wildcard benchmarks/[a-z]*/__main__.py))))

# The camera tests run the real package, whose own dependencies need a Pi's libraries.
PICAMERA2 = --no-deps picamera2==0.3.31
TRIXIE_PICAMERA2 = --no-deps picamera2==0.3.38
BOOKWORM = av charset-normalizer cheroot click filelock flask ifaddr luma.oled opencv paho-mqtt pil platformdirs \
  sdnotify segno setuptools tqdm trustme venv voluptuous wheel
TRIXIE = numpy==2.2.4 opencv-python-headless==4.10.0.84 flask==3.1.1 cheroot==10.0.1
SLOW = installs or printed_parts or shared_data
# Many tests wait on a server or a browser, so it takes more workers than cores to keep those busy.
QUICK_TESTS = -n $(shell expr $$(getconf _NPROCESSORS_ONLN) + 2) --dist worksteal -m "not ($(SLOW))"
# The tests of the code that calls a library which Debian has in another version.
LIBRARY_TESTS = tests/vision tests/device/test_on_a_pi.py tests/product/test_released.py \
  $(addprefix tests/device/,cameras care commands doctor mqtt panel/test_display.py recorder settings storage) \
  $(addprefix tests/web/test_,$(addsuffix .py,access filming limits process set_up))

# A recipe for FOLDER/.stamp sets up the virtual environment in FOLDER.
PIP = $(@D)/bin/python -m pip install --quiet --disable-pip-version-check
define VENV
@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "This needs Python 3.11 or newer: make PYTHON=python3.11")'
@echo 'Installing into $(@D). The first time, that can take a few minutes.'
@$(PYTHON) -c 'import ensurepip' 2>/dev/null || scripts/apt.sh python3-venv
@test -x $(@D)/bin/pip || $(PYTHON) -m venv $(@D)
endef

.PHONY: help run test lint tools test-bookworm test-trixie test-parts test-wheel test-package test-service test-all deb bench model

help:
	@echo 'make run            play a game; ARGS="--host 0.0.0.0" lets a tablet join'
	@echo 'make test           lint, types and tests; ARGS="tests/device/rules" runs only those tests'
	@echo 'make lint           lint and types alone'
	@echo "make test-bookworm  the library tests on Debian 12's own OpenCV, numpy and Flask"
	@echo "make test-trixie    the same on Debian 13's versions of them, from pip"
	@echo 'make test-all       every check, which takes an hour and needs root'
	@echo 'make deb            the Debian package, in dist'
	@echo 'make bench          every benchmark; BENCHMARKS="odds kills" runs only those'
	@echo "make model          train the models again; ARGS=linker, follower or reader trains only that"

run: .venv/.run
	@.venv/bin/cargotray run $(ARGS)

test: lint tools
	.venv/bin/python -m pytest $(QUICK_TESTS) $(ARGS)

lint: .venv/.test
	.venv/bin/ruff check .
	.venv/bin/ruff format --check .
	.venv/bin/mypy

tools:
	@scripts/test-tools.sh .venv/bin/python

test-bookworm: tools .venv-bookworm/.test
	.venv-bookworm/bin/python -m pytest $(QUICK_TESTS) $(or $(ARGS),$(LIBRARY_TESTS))

test-trixie: .venv/.test .venv-trixie/.test tools
	.venv-trixie/bin/python -m pytest $(QUICK_TESTS) $(or $(ARGS),$(LIBRARY_TESTS))

test-parts: .venv/.test
	scripts/apt.sh fonts-liberation openscad
	.venv/bin/python -m pytest -n auto -m printed_parts

test-wheel: .venv/.test
	.venv/bin/python -m pytest -m installs

test-package:
	scripts/apt.sh mmdebstrap
	tests/systemd/installer/run.sh $(or $(ARGS),bookworm)

test-all: test test-parts test-wheel test-package test-service
	.venv/bin/python -m pytest -n auto -m shared_data
	$(MAKE) test-bookworm test-trixie LIBRARY_TESTS=tests
	$(MAKE) test-package ARGS=trixie

test-service:
	tests/systemd/machine/run.sh $(ARGS)

deb:
	scripts/deb.sh

bench: .venv/.test tools
	@missed=; for name in $(BENCHMARKS); do \
	  echo "== $$name"; \
	  .venv/bin/python -m benchmarks.$$name || missed="$$missed $$name"; \
	done; \
	[ -z "$$missed" ] || { echo "Missed:$$missed" >&2; exit 1; }

model: .venv-train/.train
	.venv-train/bin/python -m pytest --quiet --noconftest tests/training/test_reader.py
	.venv-train/bin/python -m training $(ARGS)

.venv/.run: pyproject.toml
	$(VENV)
	@$(PIP) -e .
	@touch $@

.venv/.test: pyproject.toml Makefile
	$(VENV)
	$(PIP) -e '.[test,lint]'
	$(PIP) $(PICAMERA2)
	@touch $@ $(@D)/.run

.venv-train/.train: pyproject.toml
	$(VENV)
	$(PIP) -e '.[train]'
	@touch $@

.venv-trixie/.test: pyproject.toml Makefile
	$(VENV)
	$(PIP) -e '.[test]' $(TRIXIE)
	$(PIP) $(TRIXIE_PICAMERA2)
	@touch $@

# pip cannot see apt's OpenCV, so it is told of the test tools alone. Debian's gpiozero is older than Pi OS's.
.venv-bookworm/.test: pyproject.toml Makefile
	@grep -qs '^12\.' /etc/debian_version || { echo 'This needs Debian 12 or Raspberry Pi OS Bookworm.' >&2; exit 1; }
	scripts/apt.sh $(addprefix python3-,$(BOOKWORM))
	/usr/bin/python3 -m venv --system-site-packages $(@D)
	$(PIP) 'gpiozero>=2' $$(/usr/bin/python3 -c \
	  'import tomllib; print(*tomllib.load(open("pyproject.toml", "rb"))["project"]["optional-dependencies"]["test"])')
	$(PIP) $(PICAMERA2)
	$(PIP) --no-deps --no-build-isolation -e .
	$(@D)/bin/python -c 'import cv2, flask, numpy; assert all(m.__file__.startswith("/usr/lib/") for m in (cv2, flask, numpy))'
	@touch $@

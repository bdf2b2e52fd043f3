#!/usr/bin/env bash
# Use the wheel as a new user would. `./run hosts wheel` runs this inside a bare Debian.
set -euo pipefail
trap 'echo "$0: failed at line $LINENO: $BASH_COMMAND" >&2' ERR

[ -z "$(type -P cc gcc clang)" ]
[ -z "$(find /usr/lib -name 'libjansson*' -o -name 'libjpeg*' -o -name 'libpng*' -o -name 'libyaml*')" ]
[[ $(echo /wheelhouse/foresim-*) = *-py3-none-manylinux*_2_17_* ]]

python3 -m venv /venv
PATH=/venv/bin:$PATH
pip install --quiet --no-index --find-links /wheelhouse foresim
[ "$(pip freeze | cut -d = -f 1 | xargs)" = "foresim numpy" ]
for name in glibc-startup jansson jsmn libjpeg-turbo libpng libyaml stb xxhash zig zlib; do
    grep -qi copyright /venv/lib/*/site-packages/foresim-*.dist-info/licenses/"$name.txt"
done

cd "$(mktemp -d)"
[[ $(python /learn_costs.py) = *"going up: column 6"* ]]
python -c 'import foresim
foresim.Map([[0, 100, 0], [0, 0, 0]], resolution=1).write("site.yaml")'
foresim plan site.yaml --from 0.5,0.5 --to 2.5,0.5 --png route.png
[ -s route.png ]

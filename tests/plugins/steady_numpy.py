"""Makes numpy 1.26 repeat its results to the last bit. It must load before numpy does.

With AVX-512, the same town can differ in its last bits from one build to the next, and many tests
compare two builds exactly.
"""

import os
import platform
import sys

if sys.version_info < (3, 12) and platform.machine() in ("x86_64", "AMD64"):
    os.environ.setdefault(
        "NPY_DISABLE_CPU_FEATURES", "AVX512F AVX512CD AVX512_SKX AVX512_CLX AVX512_CNL AVX512_ICL"
    )

name: Published Ascon vectors
description: Gathers the published Ascon vectors in one folder, and names it in ASCON_VECTORS_DIR.

runs:
  using: composite
  steps:
    - uses: actions/checkout@v5
      with:
        repository: C2SP/wycheproof
        ref: dac1dd4729fd1f8dd9e1e9f3dce51d783da6c166
        path: target/published/wycheproof
        sparse-checkout: /testvectors_v1/ascon*
        sparse-checkout-cone-mode: false
        persist-credentials: false
    - uses: actions/checkout@v5
      with:
        repository: ascon/ascon-c
        ref: 446347f21b209f3921c65ece70027c366cbe1693
        path: target/published/ascon-c
        sparse-checkout: LWC_*_KAT_*.txt
        sparse-checkout-cone-mode: false
        persist-credentials: false
    - shell: bash
      working-directory: target/published
      run: |
        mkdir vectors
        cp wycheproof/testvectors_v1/ascon{_sp800_232_aead128,128,128a,80pq}_test.json \
          ascon-c/crypto_aead/asconaead128/LWC_AEAD_KAT_128_128.txt \
          ascon-c/crypto_hash/asconhash256/LWC_HASH_KAT_128_256.txt \
          ascon-c/crypto_hash/asconxof128/LWC_XOF_KAT_128_512.txt \
          ascon-c/crypto_cxof/asconcxof128/LWC_CXOF_KAT_128_512.txt \
          vectors
        echo "ASCON_VECTORS_DIR=$PWD/vectors" >>"$GITHUB_ENV"

/* Functions for the macros and structs of intel-ipsec-mb.h. */

#include <intel-ipsec-mb.h>
#include <stdlib.h>

_Static_assert(sizeof(struct gcm_key_data) <= 1024, "GcmKey in intel.rs is too small");

/* It selects the fastest code for this CPU, and is never freed. */
static _Thread_local IMB_MGR *manager;

static IMB_MGR *get_manager(void) {
    if (manager == NULL) {
        manager = alloc_mb_mgr(0);
        if (manager == NULL) abort();
        init_mb_mgr_auto(manager, NULL);
    }
    return manager;
}

void intel_expand_key(const uint8_t *key, struct gcm_key_data *expanded) {
    IMB_AES128_GCM_PRE(get_manager(), key, expanded);
}

struct gcm_job {
    const uint8_t *nonce, *ad;
    size_t ad_len;
    uint8_t *buffer;
    size_t len;
};

void intel_run_gcm(const struct gcm_key_data *key, _Bool is_decryption, const struct gcm_job *job, uint8_t *tag) {
    struct gcm_context_data context;
    aes_gcm_enc_dec_t run = is_decryption ? get_manager()->gcm128_dec : get_manager()->gcm128_enc;
    run(key, &context, job->buffer, job->buffer, job->len, job->nonce, job->ad, job->ad_len, tag, 16);
}

void intel_submit_sha256(const uint8_t *message, size_t len, uint8_t *digest) {
    IMB_JOB *job = IMB_GET_NEXT_JOB(get_manager());
    job->cipher_mode = IMB_CIPHER_NULL;
    job->cipher_direction = IMB_DIR_ENCRYPT;
    job->chain_order = IMB_ORDER_HASH_CIPHER;
    job->hash_alg = IMB_AUTH_SHA_256;
    job->src = message;
    job->hash_start_src_offset_in_bytes = 0;
    job->msg_len_to_hash_in_bytes = len;
    job->auth_tag_output = digest;
    job->auth_tag_output_len_in_bytes = 32;
    IMB_SUBMIT_JOB_NOCHECK(manager);
}

void intel_flush_jobs(void) {
    while (IMB_FLUSH_JOB(get_manager()) != NULL) {}
}

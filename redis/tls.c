#include "redis/tls.h"

#include <errno.h>
#include <openssl/err.h>
#include <openssl/ssl.h>

struct tls {
    SSL_CTX *settings;
    SSL *session;
};

/* Why the last call of OpenSSL's failed. */
static const char *last_cause(void)
{
    unsigned long code = ERR_peek_error();
    if (!code)
        return errno == EAGAIN ? "no answer" : errno ? strerror(errno) : "the server closed the connection";
    const char *reason =
        ERR_SYSTEM_ERROR(code) ? strerror(ERR_GET_REASON(code)) : ERR_reason_error_string(code);
    return reason ? reason : "TLS failed";
}

static void forget_causes(void)
{
    ERR_clear_error();
    errno = 0;
}

static int refuse_file(const char *what, const char *path, struct error *error)
{
    return error_set(error, STATUS_USAGE, "the Redis URL's %s, %s, cannot be used: %s; name a PEM file", what,
                     path, last_cause());
}

static int load_certificates(SSL_CTX *settings, const struct redis_address *address, struct error *error)
{
    const char *key = *address->key_file ? address->key_file : address->certificate_file;
    if (!*address->authority_file)
        SSL_CTX_set_default_verify_paths(settings);
    else if (!SSL_CTX_load_verify_file(settings, address->authority_file))
        return refuse_file("cacert", address->authority_file, error);
    if (*address->certificate_file &&
        !SSL_CTX_use_certificate_chain_file(settings, address->certificate_file))
        return refuse_file("cert", address->certificate_file, error);
    SSL_CTX_set_default_passwd_cb_userdata(settings,
                                           ""); /* or an encrypted key would prompt in each worker */
    if (*key && !SSL_CTX_use_PrivateKey_file(settings, key, SSL_FILETYPE_PEM))
        return refuse_file("key", key, error);
    return 0;
}

/* A host is an IP address or a name. Only a name is sent to the server, which may have several. */
static bool expect_host(SSL *session, const char *host)
{
    return X509_VERIFY_PARAM_set1_ip_asc(SSL_get0_param(session), host) ||
           (SSL_set1_host(session, host) && SSL_set_tlsext_host_name(session, host));
}

static int shake_hands(SSL *session, const struct redis_address *address, struct error *error)
{
    int result;
    do
        forget_causes();
    while ((result = SSL_connect(session)) != 1 && errno == EINTR);
    if (result == 1)
        return 0;
    long verdict = SSL_get_verify_result(session);
    if (verdict == X509_V_OK)
        return error_set(
            error, STATUS_RETRY,
            "cannot connect to Redis at %s over TLS: %s; if that port has no TLS, write redis://",
            address->shown, last_cause());
    bool is_misnamed = verdict == X509_V_ERR_HOSTNAME_MISMATCH || verdict == X509_V_ERR_IP_ADDRESS_MISMATCH;
    return error_set(error, STATUS_USAGE, "the certificate of Redis at %s is refused: %s; %s", address->shown,
                     X509_verify_cert_error_string(verdict),
                     is_misnamed ? "give the host as the certificate names it"
                                 : "if your own authority signed it, add ?cacert=FILE to the URL");
}

static int start_session(struct tls *tls, int socket, const struct redis_address *address,
                         struct error *error)
{
    forget_causes();
    if (!(tls->settings = SSL_CTX_new(TLS_client_method())))
        return error_set(error, STATUS_FAILED, "cannot start OpenSSL: %s", last_cause());
    SSL_CTX_set_verify(tls->settings, SSL_VERIFY_PEER, NULL);
    SSL_CTX_set_min_proto_version(tls->settings, TLS1_2_VERSION);
    if (load_certificates(tls->settings, address, error))
        return -1;
    if (!(tls->session = SSL_new(tls->settings)) || !SSL_set_fd(tls->session, socket) ||
        !expect_host(tls->session, address->host))
        return error_set(error, STATUS_FAILED, "cannot start TLS for %s: %s", address->shown, last_cause());
    return shake_hands(tls->session, address, error);
}

struct tls *tls_open(int socket, const struct redis_address *address, struct error *error)
{
    struct tls *tls = memory_zeroed(1, sizeof *tls);
    if (!start_session(tls, socket, address, error))
        return tls;
    tls_close(tls);
    return NULL;
}

void tls_close(struct tls *tls)
{
    if (!tls)
        return;
    SSL_free(tls->session);
    SSL_CTX_free(tls->settings);
    free(tls);
}

const char *tls_write(struct tls *tls, const char *bytes, size_t size)
{
    do {
        forget_causes();
        if (!size || SSL_write_ex(tls->session, bytes, size, &(size_t){0}))
            return NULL;
    } while (errno == EINTR);
    return last_cause();
}

const char *tls_read(struct tls *tls, char bytes[TLS_RECORD_BYTES], size_t *size)
{
    do {
        forget_causes();
        if (SSL_read_ex(tls->session, bytes, TLS_RECORD_BYTES, size))
            return NULL;
    } while (errno == EINTR);
    return last_cause();
}

package dev.memgate.identity.oauth;

import com.nimbusds.oauth2.sdk.ErrorObject;
import com.nimbusds.oauth2.sdk.OAuth2Error;
import com.nimbusds.oauth2.sdk.ParseException;
import dev.memgate.input.InputText;

/** An error in OAuth's own terms. Its description never quotes the request. */
public final class OAuthRefusal extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final ErrorObject error;

    /** The description may hold only printable ASCII, with no quotation mark or backslash. */
    public OAuthRefusal(ErrorObject kind, String description) {
        this(kind.setDescription(ErrorObject.removeIllegalChars(description)));
    }

    private OAuthRefusal(ErrorObject error) {
        super(error.getCode(), null, false, false);
        this.error = error;
    }

    public static OAuthRefusal invalidGrant(String description) {
        return new OAuthRefusal(OAuth2Error.INVALID_GRANT, description);
    }

    /** Nimbus's own description names the parameter at fault, and sometimes goes on to quote its value. */
    static OAuthRefusal of(ParseException malformed) {
        ErrorObject kind =
                malformed.getErrorObject() == null ? OAuth2Error.INVALID_REQUEST : malformed.getErrorObject();
        return new OAuthRefusal(
                kind, InputText.cut(String.valueOf(malformed.getMessage()).split(":", 2)[0], 200));
    }

    ErrorObject error() {
        return error;
    }
}

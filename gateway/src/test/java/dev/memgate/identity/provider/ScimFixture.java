package dev.memgate.identity.provider;

import dev.memgate.testing.Admin;
import dev.memgate.testing.Browser;
import dev.memgate.testing.Client;
import dev.memgate.testing.Gateway;
import dev.memgate.testing.Reply;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/** A company's directory and one person in it. The requests are in the forms that Entra's and Okta's references give. */
abstract class ScimFixture {
    static final String USERS = "/scim/v2/Users";
    static final String GROUPS = "/scim/v2/Groups";

    final Company company = Company.shared();
    final Gateway gateway = company.gateway;
    final Client directory = gateway.client(Company.SCIM_TOKEN).with("Content-Type", "application/scim+json");
    final String subject = Admin.unique("subject");
    final String address = subject + "@example.com";

    Browser signIn() {
        return company.signIn(subject, Map.of("groups", List.of("widgets-devs")));
    }

    static String user(String userName, String externalId) {
        return """
                {"schemas": ["urn:ietf:params:scim:schemas:core:2.0:User"], "userName": "%1$s", "externalId": "%2$s", "active": true,
                 "name": {"givenName": "Ana", "familyName": "Ruiz"}, "password": "dummy", "groups": [], "roles": [],
                 "emails": [{"primary": true, "type": "work", "value": "%1$s"}]}""".formatted(userName, externalId);
    }

    /** Answers with the user's path. */
    String create(String userName, String externalId) {
        return USERS + "/"
                + directory
                        .post(USERS, user(userName, externalId))
                        .expect(201)
                        .json()
                        .path("id")
                        .asString();
    }

    Reply patch(String path, String operations) {
        return directory.patch(
                path,
                "{\"schemas\": [\"urn:ietf:params:scim:api:messages:2.0:PatchOp\"], \"Operations\": [%s]}"
                        .formatted(operations));
    }

    JsonNode find(String path, String filter) {
        return directory
                .get(path + "?" + Browser.encode(Map.of("filter", filter)))
                .expect(200)
                .json();
    }

    static String id(String path) {
        return path.substring(path.lastIndexOf('/') + 1);
    }
}

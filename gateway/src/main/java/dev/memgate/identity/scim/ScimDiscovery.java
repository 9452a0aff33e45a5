package dev.memgate.identity.scim;

import com.unboundid.scim2.common.types.AuthenticationScheme;
import com.unboundid.scim2.common.types.BulkConfig;
import com.unboundid.scim2.common.types.ChangePasswordConfig;
import com.unboundid.scim2.common.types.ETagConfig;
import com.unboundid.scim2.common.types.FilterConfig;
import com.unboundid.scim2.common.types.GroupResource;
import com.unboundid.scim2.common.types.PatchConfig;
import com.unboundid.scim2.common.types.ResourceTypeResource;
import com.unboundid.scim2.common.types.ServiceProviderConfigResource;
import com.unboundid.scim2.common.types.SortConfig;
import com.unboundid.scim2.common.types.UserResource;
import com.unboundid.scim2.common.utils.JsonUtils;
import com.unboundid.scim2.common.utils.SchemaUtils;
import java.net.URI;
import java.util.List;
import java.util.stream.Stream;
import lombok.RequiredArgsConstructor;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** What the gateway's SCIM supports, for directories that ask. */
@RestController
@RequiredArgsConstructor
class ScimDiscovery {
    private final ScimGate gate;

    @GetMapping(ScimType.ROOT + "/ServiceProviderConfig")
    Mono<Void> features(ServerWebExchange exchange) {
        return gate.serve(
                exchange,
                200,
                () -> Mono.just(JsonUtils.<JsonNode>valueToNode(new ServiceProviderConfigResource(
                        null,
                        new PatchConfig(true),
                        new BulkConfig(false, 0, 0),
                        new FilterConfig(true, ScimQuery.MAX_COUNT),
                        new ChangePasswordConfig(false),
                        new SortConfig(false),
                        new ETagConfig(false),
                        List.of(AuthenticationScheme.createOAuth2BearerToken(true))))));
    }

    @GetMapping(ScimType.ROOT + "/ResourceTypes")
    Mono<Void> types(ServerWebExchange exchange) {
        return gate.serve(
                exchange,
                200,
                () -> whole(Stream.of(ScimType.values())
                        .map(type -> new ResourceTypeResource(
                                type.title(), type.title(), URI.create(type.endpoint()), URI.create(type.schema())))));
    }

    @GetMapping(ScimType.ROOT + "/Schemas")
    Mono<Void> schemas(ServerWebExchange exchange) {
        return gate.serve(
                exchange,
                200,
                () -> whole(Stream.of(
                        SchemaUtils.getSchema(UserResource.class), SchemaUtils.getSchema(GroupResource.class))));
    }

    private static Mono<ObjectNode> whole(Stream<?> resources) {
        List<JsonNode> all = resources.map(JsonUtils::<JsonNode>valueToNode).toList();
        return Mono.just(ScimGate.list(all, all.size(), 1));
    }
}

# A good request for every agent route, with every field that the route reads. CanaryTest puts a secret into each value
# and key in turn, and fails if a route is missing here. $document and $memory are ids of something stored.
GET /self/token: [null]
DELETE /self/token: [null]
POST /self/token/renewal: [null]
POST /self/resolution: [{tag: t}, {remote: "git@git.example:port/harbour.git"}]

POST /v4/profile:
  - {containerTag: t, q: kafka, threshold: 0, include: [static, buckets], buckets: [work], filters: {AND: [{key: a, value: b}]}}
POST /v4/search:
  - containerTag: t
    q: kafka
    limit: 5
    searchMode: hybrid
    rerank: false
    rewriteQuery: false
    include: {documents: true}
    filters: {OR: [{key: a, value: b, filterType: string_contains, negate: false}, {key: l, value: c, filterType: array_contains}]}
POST /v3/search:
  - {containerTags: [t], q: kafka, chunkThreshold: 0, includeFullDocs: true, filters: '{"AND": [{"key": "a", "value": "b"}]}'}
  - {containerTags: [t], q: kafka, docId: $document, filters: {AND: [{key: a, value: b}]}}
POST /v3/documents:
  - containerTag: t
    customId: c
    content: Kafka keeps events.
    metadata: {a: b, list: [c], nested: {d: e}, sm_source: omp}
    entityContext: About Kafka.
    filterByMetadata: {f: g}
    documentDate: "2026-01-31"
    taskType: memory
    dreaming: dynamic
POST /v3/documents/batch:
  - containerTag: t
    metadata: {a: b}
    entityContext: About Kafka.
    documents: [Plain text., {content: More text., customId: d, containerTags: [u], metadata: {c: d}, entityContext: More.}]
POST /v3/documents/file:
  - {file: Kafka notes, filename: notes.txt, containerTag: t, customId: f, metadata: {a: b}, entityContext: About., fileType: text, mimeType: text/plain}
POST /v4/conversations:
  - containerTags: [t]
    conversationId: talk
    metadata: {a: b}
    messages:
      - {role: user, content: Hello., name: ana}
      - {role: assistant, content: [{type: text, text: Hi.}, {type: image_url, imageUrl: {url: x}}], tool_calls: [{function: {arguments: y}}]}
PATCH /v3/documents/{id}:
  - {content: Kafka keeps more., containerTag: t, metadata: {a: b}, entityContext: About.}
  - {metadata: {a: b}, documentDate: "2026-01-31", customId: null}
DELETE /v3/documents/bulk: [{ids: [$document]}, {containerTags: [u]}]
DELETE /v3/documents/{id}: [null]
POST /v3/documents/list:
  - {containerTags: [t], includeContent: true, sort: createdAt, order: desc, page: 1, filters: {AND: [{key: a, value: b}]}}
GET /v3/documents/processing: [null]
GET /v3/documents/{id}: [null]
GET /v3/documents/{id}/chunks: [null]
POST /v4/memories:
  - {containerTag: t, memories: [{content: Kafka is fast., metadata: {a: b}, forgetReason: r, temporalContext: {documentDate: "2026-01-31"}}]}
PATCH /v4/memories:
  - {containerTag: t, id: $memory, newContent: Kafka is new., metadata: {a: b}}
  - {containerTag: t, content: Kafka is stored., newContent: Kafka is newer.}
DELETE /v4/memories: [{containerTag: t, id: $memory, reason: r}, {containerTag: t, content: Kafka is stored.}]
POST /v4/memories/forget-matching:
  - {containerTag: t, query: zookeeper, dryRun: false, maxForget: 5, reason: r}
  - {containerTag: t, ids: [$memory], dryRun: true}
POST /v4/memories/list: [{containerTags: [t], filters: {AND: [{key: a, value: b}]}}]
GET /v3/container-tags/list: [null]
GET /v3/session: [null]
GET /session: [null]
PATCH /v3/settings: [{shouldLLMFilter: true, filterPrompt: p}]

POST /ns/{namespace}/search:
  - query: kafka
    searchMode: hybrid
    rerank: none
    include: {documents: true}
    filter: {operator: and, operands: [{field: a, operator: eq, value: b}, {field: l, operator: arrayContains, value: c}]}
POST /ns/{namespace}/profile: [{buckets: [work], filter: {field: a, operator: neq, value: b}}]
POST /ns/{namespace}/document:
  - {id: e, content: Kafka again., metadata: {a: b}, supportingContext: About., group: {f: g}, date: "2026-01-31"}
POST /ns/{namespace}/document/batch:
  - documents: [{id: g, content: Kafka once more., metadata: {a: b}, supportingContext: About., group: {f: g}}]
POST /ns/{namespace}/document/file:
  - {file: Kafka notes, filename: notes.txt, metadata: {a: b}, supportingContext: About., group: {f: g}}
PATCH /ns/{namespace}/document/{id}: [{content: Kafka changed., metadata: {a: b}, supportingContext: About.}]
DELETE /ns/{namespace}/document: [{ids: [$document]}]
GET /ns/{namespace}/document/{id}: [null]
POST /ns/{namespace}/list/documents: [{filter: {field: a, operator: eq, value: b}, include: {content: true}}]
POST /ns/{namespace}/list/chunks: [{filter: {field: a, operator: eq, value: b}}]
POST /ns/{namespace}/list/memories: [{filter: {field: a, operator: eq, value: b}}]
GET /ns/{namespace}/memories/{id}: [null]
DELETE /ns/{namespace}/memories: [{ids: [$memory]}]
DELETE /ns/{namespace}/memories/semantic: [{query: zookeeper, dryRun: false}]
GET /ns: [null]
GET /namespaces: [null]
GET /ns/{namespace}: [null]
PATCH /ns/{namespace}: [{supportingContext: About.}]

PUT /hooks/links/{tag}: [{remote: "git@git.example:port/harbour.git"}]
DELETE /hooks/links/{tag}: [null]
POST /hooks/session: [{tag: t, maxChars: 900}, {remote: "git@git.example:port/harbour.git"}]
POST /hooks/claim: [{sessionId: s, tag: t}]
POST /hooks/recall: [{prompt: kafka, tag: t, maxChars: 900}, {prompt: kafka, remote: "git@git.example:port/harbour.git"}]
POST /hooks/capture:
  - {turns: [{role: user, content: "Remember this: Kafka."}], summary: Kafka., sessionId: s, captureId: c, tag: t, scope: project}

GET /mcp: [null]
DELETE /mcp: [null]
POST /mcp:
  - {jsonrpc: "2.0", id: 1, method: tools/call, params: {name: add_memory, arguments: {content: Kafka., containerTag: t}}}
  - {jsonrpc: "2.0", id: 2, method: tools/call, params: {name: search_memory, arguments: {query: kafka, namespace: t}}}
  - {jsonrpc: "2.0", id: 3, method: prompts/get, params: {name: context, arguments: {containerTag: t}}}
  - {jsonrpc: "2.0", id: 4, method: resources/read, params: {uri: "supermemory://spaces"}}
  - {jsonrpc: "2.0", id: 5, method: tools/call, params: {name: edit_memory, arguments: {id: $document, content: Kafka is edited.}}}
  - {jsonrpc: "2.0", id: 6, method: tools/call, params: {name: flag_memory, arguments: {id: $document, kind: stale, reason: Old.}}}
  - {jsonrpc: "2.0", id: 7, method: tools/call, params: {name: supersede_memory, arguments: {id: $document, by: $document}}}
  - {jsonrpc: "2.0", id: 8, method: tools/call, params: {name: share_memory, arguments: {content: Kafka is shared., containerTag: t, confirm: true}}}

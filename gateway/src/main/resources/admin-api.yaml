openapi: 3.1.0
info:
  title: Memgate admin API
  version: '1'
  description: >-
    docs/api.md says who may call each route. A list answers with a page and `next`, which is null on the last
    page and otherwise the `cursor` of the following one. A request's `since` and `until` take a date in UTC, or a time
    with its zone in any form that docs/api.md lists. A body may have a `Content-Encoding` of gzip or deflate.
    With no `limit`, a list of teams, people, members, rules, tokens, invitations or incidents comes whole, dead letters
    come in pages of 100, and any other list in pages of 50.
security: [{adminToken: []}, {session: []}]
paths:
  /api/me:
    get:
      operationId: getMe
      summary: "Says who is asking, with their roles and CSRF token"
      responses:
        '200': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/Me'}}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/me/tokens:
    get:
      operationId: listMyTokens
      summary: "Lists your own tokens"
      parameters:
        - {$ref: '#/components/parameters/cursor'}
        - {$ref: '#/components/parameters/limit'}
        - {name: q, in: query, schema: {type: string}}
        - {name: active, in: query, schema: {type: boolean}}
        - {name: sourceMismatch, in: query, schema: {type: boolean}}
      responses:
        '200': {description: OK, content: {application/json: {schema: {type: object, required: [tokens, next], properties: {tokens: {type: array, items: {$ref: '#/components/schemas/Token'}}, next: {type: [string, 'null']}}}}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/me/calls:
    get:
      operationId: listMyCalls
      summary: "Lists your own agents' calls, with each write's delivery"
      description: >-
        Newest first. A page may be short though another follows.
      parameters:
        - {$ref: '#/components/parameters/cursor'}
        - {$ref: '#/components/parameters/limit'}
        - {name: team, in: query, schema: {type: string}}
        - {name: tokenId, in: query, schema: {type: string}}
        - {name: action, in: query, schema: {type: string}}
        - {name: outcome, in: query, schema: {type: string}}
      responses:
        '200': {description: OK, content: {application/json: {schema: {type: object, required: [calls, next], properties: {calls: {type: array, items: {$ref: '#/components/schemas/AgentCall'}}, next: {type: [string, 'null']}}}}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/me/repositories:
    get:
      operationId: listMyRepositories
      summary: "Lists the repositories that your teams have pinned"
      parameters: [{$ref: '#/components/parameters/cursor'}, {$ref: '#/components/parameters/limit'}]
      responses:
        '200': {description: OK, content: {application/json: {schema: {type: object, required: [repositories, next], properties: {repositories: {type: array, items: {$ref: '#/components/schemas/Repository'}}, next: {type: [string, 'null']}}}}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/me/teams/{team}/repositories:
    parameters: [{$ref: '#/components/parameters/team'}]
    put:
      operationId: chooseRepositoryTeam
      summary: "Chooses this team for your agents in a repository"
      description: >-
        The repository is a git remote or a tag. The choice takes a browser, because a prompt could steer an agent into
        making one.
      requestBody: {required: true, content: {application/json: {schema: {type: object, required: [repository], properties: {repository: {type: string}}}}}}
      responses:
        '204': {description: Done}
        default: {$ref: '#/components/responses/Problem'}
    delete:
      operationId: forgetRepositoryTeam
      summary: "Takes back your choice of team for a repository"
      parameters: [{name: repository, in: query, required: true, schema: {type: string}}]
      responses:
        '204': {description: Done}
        default: {$ref: '#/components/responses/Problem'}
  /api/me/teams/{team}/pools:
    parameters: [{$ref: '#/components/parameters/team'}]
    get:
      operationId: listMyPools
      summary: "Lists your private pools and sides"
      parameters: [{$ref: '#/components/parameters/cursor'}, {$ref: '#/components/parameters/limit'}]
      responses:
        '200': {description: OK, content: {application/json: {schema: {type: object, required: [pools, next], properties: {pools: {type: array, items: {$ref: '#/components/schemas/PrivatePool'}}, next: {type: [string, 'null']}}}}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/me/teams/{team}/memories:
    parameters: [{$ref: '#/components/parameters/team'}]
    get:
      operationId: listMyMemories
      summary: "Lists your private memories, newest first"
      parameters:
        - {$ref: '#/components/parameters/cursor'}
        - {$ref: '#/components/parameters/limit'}
        - {name: pool, in: query, schema: {type: string}}
      responses:
        '200': {description: OK, content: {application/json: {schema: {type: object, required: [memories, next, total, partial, stale], properties: {memories: {type: array, items: {$ref: '#/components/schemas/Memory'}}, next: {type: [string, 'null']}, total: {type: integer}, partial: {type: boolean}, stale: {type: boolean}}}}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/me/teams/{team}/search:
    parameters: [{$ref: '#/components/parameters/team'}]
    post:
      operationId: searchMyMemories
      summary: "Searches one of your private pools, or the 10 last written to"
      description: >-
        With no pool and more than 10 of them, the reply is partial and counts the rest in unsearchedPools.
      requestBody: {required: true, content: {application/json: {schema: {type: object, required: [query], properties: {query: {type: string}, pool: {type: string}}}}}}
      responses:
        '200': {description: OK, content: {application/json: {schema: {type: object, required: [hits, unsearchedPools, partial, stale], properties: {unsearchedPools: {type: integer}, hits: {type: array, items: {$ref: '#/components/schemas/Hit'}}, partial: {type: boolean}, stale: {type: boolean}}}}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/me/teams/{team}/export:
    parameters: [{$ref: '#/components/parameters/team'}]
    get:
      operationId: exportMyMemories
      summary: "Exports your private memories"
      responses:
        '200': {description: OK, content: {application/x-ndjson: {schema: {$ref: '#/components/schemas/Memory'}}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/overview:
    get:
      operationId: getOverview
      summary: "Gives the activity and health of one team, or of all that you oversee"
      description: >-
        Recalls are searches and profiles that succeeded, refusals are 4xx replies to known callers, and failures are
        5xx replies. Latency is estimated from a histogram. Counts are kept for 30 days. Breakers, budgets and failures
        are those of the replica that answers.

        Attention is asked for by upstream_failing when an upstream's last call of some kind failed within 15 minutes,
        breaker_open when a breaker is open, budget_low at 80% of the minute's budget, dead_letters when a team has any,
        backlog_old when a change has waited 5 minutes, source_mismatches when a token claimed another CLI within 7
        days, tokens_expiring when a token used within 7 days expires within 14, and unpinned_tags when tags in use fall
        to rule 8.
      parameters: [{name: team, in: query, schema: {type: string}}, {name: range, in: query, schema: {enum: [hour, day, week, month]}, description: Default day}]
      responses:
        '200': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/Overview'}}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/fleet:
    get:
      operationId: listFleet
      summary: "Lists each person's machines, those that need attention first"
      description: >-
        The first state that fits is given. notConnected means no token, or only revoked ones and those that expired
        over 30 days ago. stopped means that all the machine's tokens have expired, or that the provider no longer
        vouches for the person. quiet means no call in 7 days, and outdated means hooks older than those that the
        gateway serves. Somebody who has never signed in is listed only if SCIM has put them in a team.
      parameters:
        - {$ref: '#/components/parameters/cursor'}
        - {$ref: '#/components/parameters/limit'}
        - {name: team, in: query, schema: {type: string}}
        - {name: state, in: query, schema: {$ref: '#/components/schemas/FleetState'}}
        - {name: q, in: query, schema: {type: string}, description: "Part of the name, email or machine"}
      responses:
        '200': {description: OK, content: {application/json: {schema: {type: object, required: [fleet, next], properties: {fleet: {type: array, items: {$ref: '#/components/schemas/FleetEntry'}}, next: {type: [string, 'null']}}}}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/fleet/summary:
    get:
      operationId: getFleetSummary
      summary: "Counts the machines in each state"
      parameters: [{name: team, in: query, schema: {type: string}}]
      responses:
        '200': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/FleetSummary'}}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/stores:
    get:
      operationId: listStores
      summary: "Lists the stores that a policy can name"
      responses:
        '200': {description: OK, content: {application/json: {schema: {type: object, required: [stores, upstreams], properties: {stores: {type: array, items: {type: string}}, upstreams: {type: array, items: {type: string}}}}}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/people:
    get:
      operationId: listPeople
      summary: "Lists everybody who has signed in"
      parameters:
        - {$ref: '#/components/parameters/cursor'}
        - {$ref: '#/components/parameters/limit'}
        - {name: q, in: query, schema: {type: string}, description: Part of the name or email}
      responses:
        '200': {description: OK, content: {application/json: {schema: {type: object, required: [people, next], properties: {people: {type: array, items: {$ref: '#/components/schemas/Person'}}, next: {type: [string, 'null']}}}}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/people/{id}/roles:
    parameters: [{$ref: '#/components/parameters/id'}]
    put:
      operationId: putOrganisationRoles
      summary: "Replaces a person's admin and auditor roles"
      description: >-
        Roles from the teams file stay. It is a 409 if the last admin would step down.
      requestBody: {required: true, content: {application/json: {schema: {type: object, required: [roles], properties: {roles: {type: array, items: {$ref: '#/components/schemas/OrganisationRole'}}}}}}}
      responses:
        '200': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/Person'}}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/people/{id}/suspension:
    parameters: [{$ref: '#/components/parameters/id'}]
    put:
      operationId: suspendPerson
      summary: "Suspends a person, which stops their tokens and ends their sessions"
      description: >-
        It is a 409 if the last admin would suspend themselves.
      responses:
        '204': {description: Done}
        default: {$ref: '#/components/responses/Problem'}
    delete:
      operationId: reinstatePerson
      summary: "Reinstates a suspended person"
      description: >-
        Their tokens work again unless revoked or expired. It is a 409 while the directory has them deactivated.
      responses:
        '204': {description: Done}
        default: {$ref: '#/components/responses/Problem'}
  /api/people/{id}/handover:
    parameters: [{$ref: '#/components/parameters/id'}]
    get:
      operationId: getHandover
      summary: "Lists a person's service tokens, CI rules, and teams with no other owner"
      description: >-
        A token's issuer is unknown if the admin token issued it, or if it is older than this record and its audit event
        has expired.
      responses:
        '200': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/Handover'}}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/people/{id}/export:
    parameters: [{$ref: '#/components/parameters/id'}]
    get:
      operationId: exportPerson
      summary: "Exports all that is held about a person, except private text"
      description: >-
        Each line has a type. person has their names, email, issuer, subject, groups and standing. role and invitation
        have their roles and open invitations. token, session, deviceLogin and oauthConsent have labels and times, and
        no credential. repositoryChoice, flag, noteUse, link, tagUse, writeUsage and privateSide have their choices and
        usage. directoryUser has what the directory sent, and issued has the service tokens and CI rules that they made.
        privateLook and quarantine have the incidents that concern them.

        document is a ledger entry, deleted ones included. text is a part that they wrote on a shared side, and is null
        if the store did not give it. event is an audit event by them or about them. end is the last line, and a file
        without it was cut off. The export puts the admin on the exposure lists of the shared documents.
      responses:
        '200': {description: OK, content: {application/x-ndjson: {schema: {type: object, required: [type]}}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/people/{id}/erasure:
    parameters: [{$ref: '#/components/parameters/id'}]
    get:
      operationId: getErasure
      summary: "Says how far a person's erasure has come"
      responses:
        '200': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/Erasure'}}}}
        default: {$ref: '#/components/responses/Problem'}
    put:
      operationId: erasePerson
      summary: Erases a person for good
      description: >-
        It is a 409 for oneself, the last admin, the built-in administrator, somebody whom the teams file names, and
        under a legal hold. Erasing again repeats the deletes. It can change keep to delete, and never the reverse.
      requestBody: {required: true, content: {application/json: {schema: {type: object, required: [reason, sharedMemories], properties: {reason: {type: string, maxLength: 500}, sharedMemories: {enum: [keep, delete]}}}}}}
      responses:
        '200': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/Erasure'}}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/teams:
    get:
      operationId: listTeams
      summary: "Lists the teams that you may see"
      parameters: [{$ref: '#/components/parameters/cursor'}, {$ref: '#/components/parameters/limit'}]
      responses:
        '200': {description: OK, content: {application/json: {schema: {type: object, required: [teams, next], properties: {teams: {type: array, items: {$ref: '#/components/schemas/TeamSummary'}}, next: {type: [string, 'null']}}}}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/teams/{team}:
    parameters: [{$ref: '#/components/parameters/team'}]
    get:
      operationId: getTeam
      summary: "Gives a team and its policy"
      responses:
        '200': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/Team'}}}}
        default: {$ref: '#/components/responses/Problem'}
    put:
      operationId: putTeam
      summary: "Creates a team, which only an admin may, or replaces its policy"
      description: >-
        A key that the policy omits takes its default. It is a 409 if the teams file sets the policy.
      requestBody: {required: true, content: {application/json: {schema: {type: object, properties: {policy: {$ref: '#/components/schemas/PolicyInput'}, ifPolicyVersion: {type: integer, minimum: 0, description: "409 unless this version is in force; 0 for a team that must be new"}}}}}}
      responses:
        '200': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/Team'}}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/teams/{team}/policy/history:
    parameters: [{$ref: '#/components/parameters/team'}]
    get:
      operationId: listPolicyVersions
      summary: "Lists the policy's versions, newest first"
      parameters: [{$ref: '#/components/parameters/cursor'}, {$ref: '#/components/parameters/limit'}]
      responses:
        '200': {description: OK, content: {application/json: {schema: {type: object, required: [versions, next], properties: {versions: {type: array, items: {$ref: '#/components/schemas/PolicyVersion'}}, next: {type: [string, 'null']}}}}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/teams/{team}/policy/preview:
    parameters: [{$ref: '#/components/parameters/team'}]
    post:
      operationId: previewPolicy
      summary: "Checks a policy, and says what it would move or expire"
      description: >-
        It saves nothing. It knows only of tags that were used in the last 90 days, and at most 500 for each member.
      parameters: [{$ref: '#/components/parameters/cursor'}, {$ref: '#/components/parameters/limit'}]
      requestBody: {required: true, content: {application/json: {schema: {type: object, properties: {policy: {$ref: '#/components/schemas/PolicyInput'}}}}}}
      responses:
        '200': {description: OK, content: {application/json: {schema: {type: object, required: [moves, next, policy, expiring], properties: {expiring: {description: How many documents are past the policy's retention, type: object, required: [transcripts, notes], properties: {transcripts: {type: integer}, notes: {type: integer}}}, moves: {type: array, items: {$ref: '#/components/schemas/PoolMove'}}, next: {type: [string, 'null']}, policy: {$ref: '#/components/schemas/Policy'}}}}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/holds:
    get:
      operationId: listHolds
      summary: "Lists the legal holds"
      parameters: [{$ref: '#/components/parameters/cursor'}, {$ref: '#/components/parameters/limit'}]
      responses:
        '200': {description: OK, content: {application/json: {schema: {type: object, required: [holds, next], properties: {holds: {type: array, items: {$ref: '#/components/schemas/Hold'}}, next: {type: [string, 'null']}}}}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/holds/documents:
    get:
      operationId: listPreservedDocuments
      summary: "Lists the documents of which a hold keeps deleted or replaced text"
      parameters: [{$ref: '#/components/parameters/cursor'}, {$ref: '#/components/parameters/limit'}]
      responses:
        '200': {description: OK, content: {application/json: {schema: {type: object, required: [documents, next], properties: {documents: {type: array, items: {$ref: '#/components/schemas/PreservedDocument'}}, next: {type: [string, 'null']}}}}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/teams/{team}/hold:
    parameters: [{$ref: '#/components/parameters/team'}]
    put:
      operationId: holdTeam
      summary: "Places a legal hold on a team"
      description: >-
        Repeating it changes the reason.
      requestBody: {required: true, content: {application/json: {schema: {type: object, required: [reason], properties: {reason: {type: string}}}}}}
      responses:
        '200': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/Hold'}}}}
        default: {$ref: '#/components/responses/Problem'}
    delete:
      operationId: liftHoldOnTeam
      summary: "Lifts a team's hold, and deletes what only it had kept"
      responses:
        '204': {description: Done}
        default: {$ref: '#/components/responses/Problem'}
  /api/people/{id}/hold:
    parameters: [{$ref: '#/components/parameters/id'}]
    put:
      operationId: holdPerson
      summary: "Places a legal hold on a person"
      description: >-
        Repeating it changes the reason.
      requestBody: {required: true, content: {application/json: {schema: {type: object, required: [reason], properties: {reason: {type: string}}}}}}
      responses:
        '200': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/Hold'}}}}
        default: {$ref: '#/components/responses/Problem'}
    delete:
      operationId: liftHoldOnPerson
      summary: "Lifts a person's hold, and deletes what only it had kept"
      description: >-
        It is a 409 for a hold on oneself.
      responses:
        '204': {description: Done}
        default: {$ref: '#/components/responses/Problem'}
  /api/teams/{team}/pins:
    parameters: [{$ref: '#/components/parameters/team'}]
    post:
      operationId: pinTag
      summary: Adds one tag to the pins of a pool
      description: >-
        It is a 409 if the tag is pinned elsewhere, or if the teams file sets the policy.
      requestBody: {required: true, content: {application/json: {schema: {type: object, required: [tag, pool], properties: {tag: {type: string}, pool: {type: string, description: "A name, such as widgets"}}}}}}
      responses:
        '200': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/Team'}}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/teams/{team}/unpinned-tags:
    parameters: [{$ref: '#/components/parameters/team'}]
    get:
      operationId: listUnpinnedTags
      summary: "Lists the tags in use that lead to no shared pool"
      parameters:
        - {$ref: '#/components/parameters/cursor'}
        - {$ref: '#/components/parameters/limit'}
        - {name: q, in: query, schema: {type: string}}
      responses:
        '200': {description: OK, content: {application/json: {schema: {type: object, required: [tags, next], properties: {tags: {type: array, items: {$ref: '#/components/schemas/UnpinnedTag'}}, next: {type: [string, 'null']}}}}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/teams/{team}/resolution:
    parameters: [{$ref: '#/components/parameters/team'}]
    get:
      operationId: resolveTag
      summary: "Says which pool a tag leads to for a member"
      description: >-
        A member or reader may ask only about themselves.
      parameters: [{name: memberId, in: query, schema: {type: string}, description: Default oneself}, {name: tag, in: query, schema: {type: string}}]
      responses:
        '200': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/Resolution'}}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/teams/{team}/members:
    parameters: [{$ref: '#/components/parameters/team'}]
    get:
      operationId: listMembers
      summary: "Lists the team's people and service accounts"
      parameters:
        - {$ref: '#/components/parameters/cursor'}
        - {$ref: '#/components/parameters/limit'}
        - {name: q, in: query, schema: {type: string}, description: Part of the name or email}
      responses:
        '200': {description: OK, content: {application/json: {schema: {type: object, required: [members, next], properties: {members: {type: array, items: {$ref: '#/components/schemas/Member'}}, next: {type: [string, 'null']}}}}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/teams/{team}/members/{id}:
    parameters: [{$ref: '#/components/parameters/team'}, {$ref: '#/components/parameters/id'}]
    put:
      operationId: putMember
      summary: "Changes a member's role. An admin can also add a person"
      description: >-
        It is a 409 if the teams file gives a higher role, or if the last owner would step down.
      requestBody: {required: true, content: {application/json: {schema: {type: object, properties: {role: {$ref: '#/components/schemas/Role'}}}}}}
      responses:
        '200': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/Member'}}}}
        default: {$ref: '#/components/responses/Problem'}
    delete:
      operationId: removeMember
      summary: Removes a member and revokes their tokens
      description: >-
        It is a 409 if the teams file gives the role, or if the last owner would remove themselves.
      responses:
        '204': {description: Done}
        default: {$ref: '#/components/responses/Problem'}
  /api/teams/{team}/role-rules:
    parameters: [{$ref: '#/components/parameters/team'}]
    get:
      operationId: listRoleRules
      summary: "Lists the roles that the teams file gives"
      parameters: [{$ref: '#/components/parameters/cursor'}, {$ref: '#/components/parameters/limit'}]
      responses:
        '200': {description: OK, content: {application/json: {schema: {type: object, required: [rules, next], properties: {rules: {type: array, items: {$ref: '#/components/schemas/RoleRule'}}, next: {type: [string, 'null']}}}}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/teams/{team}/service-accounts/{name}:
    parameters: [{$ref: '#/components/parameters/team'}, {$ref: '#/components/parameters/name'}]
    put:
      operationId: putServiceAccount
      summary: "Creates a service account, or changes its role"
      description: >-
        The name of a removed account makes a new one. An entry in the teams file brings the old one back instead.
      requestBody: {required: true, content: {application/json: {schema: {type: object, properties: {role: {$ref: '#/components/schemas/Role'}, ifAbsent: {type: boolean, description: 409 if the team has one of that name}}}}}}
      responses:
        '200': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/Member'}}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/teams/{team}/service-accounts/{name}/tokens:
    parameters: [{$ref: '#/components/parameters/team'}, {$ref: '#/components/parameters/name'}]
    post:
      operationId: issueToken
      summary: "Issues a service account's token, which is shown only here"
      description: >-
        expiresIn is a number with s, m, h or d, up to MEMGATE_TOKEN_LIFETIME. A token that has it cannot be renewed.
      requestBody: {required: true, content: {application/json: {schema: {type: object, required: [cli, machine], properties: {cli: {type: string}, machine: {type: string}, access: {$ref: '#/components/schemas/TokenAccess'}, expiresIn: {type: string, description: Such as 15m. Such a token cannot be renewed}}}}}}
      responses:
        '200': {description: OK, content: {application/json: {schema: {type: object, required: [id, token, expiresAt], properties: {id: {type: string, format: uuid}, token: {type: string}, expiresAt: {type: string, format: date-time}}}}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/teams/{team}/service-accounts/{name}/job-rules:
    parameters: [{$ref: '#/components/parameters/team'}, {$ref: '#/components/parameters/name'}]
    post:
      operationId: addJobRule
      summary: Lets a repository's CI jobs act as the service account
      description: >-
        A rule replaces the account's earlier one for the same repository and ref, and an account can have 200. access
        is recall by default, and write needs a ref. expiresIn is 1h by default, and at most 12h.
      requestBody: {required: true, content: {application/json: {schema: {$ref: '#/components/schemas/JobRuleInput'}}}}
      responses:
        '200': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/JobRule'}}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/teams/{team}/job-rules:
    parameters: [{$ref: '#/components/parameters/team'}]
    get:
      operationId: listJobRules
      summary: "Lists the rules that admit CI jobs"
      parameters: [{$ref: '#/components/parameters/cursor'}, {$ref: '#/components/parameters/limit'}]
      responses:
        '200': {description: OK, content: {application/json: {schema: {type: object, required: [rules, next], properties: {rules: {type: array, items: {$ref: '#/components/schemas/JobRule'}}, next: {type: [string, 'null']}}}}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/teams/{team}/job-rules/{id}:
    parameters: [{$ref: '#/components/parameters/team'}, {$ref: '#/components/parameters/id'}]
    delete:
      operationId: removeJobRule
      summary: "Removes a CI rule. Its tokens work until they expire"
      responses:
        '204': {description: Done}
        default: {$ref: '#/components/responses/Problem'}
  /api/teams/{team}/invitations:
    parameters: [{$ref: '#/components/parameters/team'}]
    get:
      operationId: listInvitations
      summary: "Lists the open invitations"
      parameters: [{$ref: '#/components/parameters/cursor'}, {$ref: '#/components/parameters/limit'}]
      responses:
        '200': {description: OK, content: {application/json: {schema: {type: object, required: [invitations, next], properties: {invitations: {type: array, items: {$ref: '#/components/schemas/Invitation'}}, next: {type: [string, 'null']}}}}}}
        default: {$ref: '#/components/responses/Problem'}
    post:
      operationId: createInvitation
      summary: "Makes an invitation link that works once"
      requestBody: {required: true, content: {application/json: {schema: {type: object, properties: {label: {type: string, description: A reminder of whom it is for}, role: {$ref: '#/components/schemas/Role'}}}}}}
      responses:
        '200': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/Invitation'}}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/teams/{team}/invitations/{id}:
    parameters: [{$ref: '#/components/parameters/team'}, {$ref: '#/components/parameters/id'}]
    delete:
      operationId: withdrawInvitation
      summary: "Withdraws an invitation"
      responses:
        '204': {description: Done}
        default: {$ref: '#/components/responses/Problem'}
  /api/teams/{team}/tokens:
    parameters: [{$ref: '#/components/parameters/team'}]
    get:
      operationId: listTokens
      summary: "Lists the team's tokens, newest first"
      parameters:
        - {$ref: '#/components/parameters/cursor'}
        - {$ref: '#/components/parameters/limit'}
        - {name: q, in: query, schema: {type: string}, description: "Part of the member, machine or CLI"}
        - {name: active, in: query, schema: {type: boolean}, description: Only those neither revoked nor expired}
        - {name: sourceMismatch, in: query, schema: {type: boolean}}
      responses:
        '200': {description: OK, content: {application/json: {schema: {type: object, required: [tokens, next], properties: {tokens: {type: array, items: {$ref: '#/components/schemas/Token'}}, next: {type: [string, 'null']}}}}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/tokens/{id}:
    parameters: [{$ref: '#/components/parameters/id'}]
    delete:
      operationId: revokeToken
      summary: "Revokes a token for good. A member or reader may revoke only their own"
      responses:
        '204': {description: Done}
        default: {$ref: '#/components/responses/Problem'}
  /api/teams/{team}/machines:
    parameters: [{$ref: '#/components/parameters/team'}]
    get:
      operationId: listMachines
      summary: "Says which machine and agent wrote how much to which pool"
      parameters:
        - {$ref: '#/components/parameters/cursor'}
        - {$ref: '#/components/parameters/limit'}
        - {name: q, in: query, schema: {type: string}, description: Part of the member or machine}
        - {name: since, in: query, schema: {type: string}, description: Default 30 days ago}
      responses:
        '200': {description: OK, content: {application/json: {schema: {type: object, required: [machines, next], properties: {machines: {type: array, items: {$ref: '#/components/schemas/Machine'}}, next: {type: [string, 'null']}}}}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/teams/{team}/pools:
    parameters: [{$ref: '#/components/parameters/team'}]
    get:
      operationId: listPools
      summary: "Lists the shared pools, former ones included"
      parameters:
        - {$ref: '#/components/parameters/cursor'}
        - {$ref: '#/components/parameters/limit'}
        - {name: q, in: query, schema: {type: string}}
      responses:
        '200': {description: OK, content: {application/json: {schema: {type: object, required: [pools, next], properties: {pools: {type: array, items: {$ref: '#/components/schemas/Pool'}}, next: {type: [string, 'null']}}}}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/teams/{team}/pools/{pool}:
    parameters: [{$ref: '#/components/parameters/team'}, {$ref: '#/components/parameters/pool'}]
    get:
      operationId: getPool
      summary: "Gives one shared pool"
      responses:
        '200': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/Pool'}}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/teams/{team}/pools/{pool}/memories:
    parameters: [{$ref: '#/components/parameters/team'}, {$ref: '#/components/parameters/pool'}]
    get:
      operationId: listPoolMemories
      summary: "Lists the shared side, newest first"
      parameters: [{$ref: '#/components/parameters/cursor'}, {$ref: '#/components/parameters/limit'}, {name: view, in: query, schema: {$ref: '#/components/schemas/PoolView'}, description: One of the lists that the pool's health counts}]
      responses:
        '200': {description: OK, content: {application/json: {schema: {type: object, required: [memories, next, total, partial, stale], properties: {memories: {type: array, items: {$ref: '#/components/schemas/Memory'}}, next: {type: [string, 'null']}, total: {type: integer}, partial: {type: boolean}, stale: {type: boolean}}}}}}
        default: {$ref: '#/components/responses/Problem'}
    post:
      operationId: addMemory
      summary: "Adds a note to the shared side, or sends it for review"
      description: >-
        The text can have 20,000 characters. It is a 409 for a former pool.
      requestBody: {required: true, content: {application/json: {schema: {type: object, required: [text], properties: {text: {type: string}, supersedes: {type: string}, standing: {type: boolean}}}}}}
      responses:
        '200': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/Written'}}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/teams/{team}/pools/{pool}/search:
    parameters: [{$ref: '#/components/parameters/team'}, {$ref: '#/components/parameters/pool'}]
    post:
      operationId: searchPool
      summary: Searches the shared side
      requestBody: {required: true, content: {application/json: {schema: {type: object, required: [query], properties: {query: {type: string}}}}}}
      responses:
        '200': {description: OK, content: {application/json: {schema: {type: object, required: [hits, unsearchedPools, partial, stale], properties: {unsearchedPools: {type: integer}, hits: {type: array, items: {$ref: '#/components/schemas/Hit'}}, partial: {type: boolean}, stale: {type: boolean}}}}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/teams/{team}/memories/{id}:
    parameters: [{$ref: '#/components/parameters/team'}, {$ref: '#/components/parameters/id'}]
    get:
      operationId: getMemory
      summary: "Gives a shared memory, or one of your own, in full"
      description: >-
        It lists the last 100 writes. Metadata, the custom id and removals are shown only to the author.
      responses:
        '200': {description: OK, content: {application/json: {schema: {type: object, required: [memory, partial, stale], properties: {memory: {$ref: '#/components/schemas/Memory'}, partial: {type: boolean}, stale: {type: boolean}}}}}}
        default: {$ref: '#/components/responses/Problem'}
    delete:
      operationId: deleteMemory
      summary: "Deletes a memory that you wrote or, for an owner, any shared one"
      responses:
        '204': {description: Done}
        default: {$ref: '#/components/responses/Problem'}
    put:
      operationId: editNote
      summary: "Replaces a note's text, and keeps the old text"
      description: >-
        It is a 409 unless the note is still at that version.
      requestBody: {required: true, content: {application/json: {schema: {type: object, required: [text, version], properties: {text: {type: string}, version: {type: integer}}}}}}
      responses:
        '200': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/Written'}}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/teams/{team}/memories/{id}/history:
    parameters: [{$ref: '#/components/parameters/team'}, {$ref: '#/components/parameters/id'}]
    get:
      operationId: getNoteHistory
      summary: "Lists a note's earlier texts"
      responses:
        '200': {description: OK, content: {application/json: {schema: {type: object, required: [version, earlier], properties: {version: {type: integer}, earlier: {type: array, items: {$ref: '#/components/schemas/NoteVersion'}}}}}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/teams/{team}/memories/{id}/restore:
    parameters: [{$ref: '#/components/parameters/team'}, {$ref: '#/components/parameters/id'}]
    post:
      operationId: restoreNote
      summary: "Restores an earlier text, or a superseded note"
      requestBody: {required: true, content: {application/json: {schema: {type: object, required: [earlier, version], properties: {earlier: {type: integer}, version: {type: integer}}}}}}
      responses:
        '200': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/Written'}}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/teams/{team}/memories/{id}/successor:
    parameters: [{$ref: '#/components/parameters/team'}, {$ref: '#/components/parameters/id'}]
    put:
      operationId: supersedeNote
      summary: "Has another note take this one's place"
      requestBody: {required: true, content: {application/json: {schema: {type: object, required: [id], properties: {id: {type: string}}}}}}
      responses:
        '200': {description: OK, content: {application/json: {schema: {type: object, required: [visibility], properties: {visibility: {$ref: '#/components/schemas/Visibility'}}}}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/teams/{team}/memories/{id}/flags:
    parameters: [{$ref: '#/components/parameters/team'}, {$ref: '#/components/parameters/id'}]
    post:
      operationId: flagNote
      summary: "Tells the owners that a shared note is wrong or stale"
      description: >-
        A person has one flag on a note, and at most 200 open.
      requestBody: {required: true, content: {application/json: {schema: {type: object, required: [reason], properties: {reason: {type: string}, kind: {enum: [wrong, stale]}}}}}}
      responses:
        '200': {description: OK, content: {application/json: {schema: {type: object, required: [id, documentId], properties: {id: {type: string}, documentId: {type: string}}}}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/teams/{team}/memories/{id}/standing:
    parameters: [{$ref: '#/components/parameters/team'}, {$ref: '#/components/parameters/id'}]
    put:
      operationId: makeStanding
      summary: "Makes a note a standing note"
      description: >-
        It is a 409 past the pool's budget of 5 notes and 2,000 bytes.
      responses:
        '204': {description: Done}
        default: {$ref: '#/components/responses/Problem'}
    delete:
      operationId: endStanding
      summary: "Makes a standing note an ordinary one"
      responses:
        '204': {description: Done}
        default: {$ref: '#/components/responses/Problem'}
  /api/teams/{team}/pools/{pool}/preview:
    parameters: [{$ref: '#/components/parameters/team'}, {$ref: '#/components/parameters/pool'}]
    post:
      operationId: previewNote
      summary: "Shows what adding a text would store, who could read it, and similar notes"
      requestBody: {required: true, content: {application/json: {schema: {type: object, required: [text], properties: {text: {type: string}}}}}}
      responses:
        '200': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/NotePreview'}}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/teams/{team}/pools/{pool}/health:
    parameters: [{$ref: '#/components/parameters/team'}, {$ref: '#/components/parameters/pool'}]
    get:
      operationId: getPoolHealth
      summary: "Says how the shared notes were used in the last 30 days"
      responses:
        '200': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/PoolHealth'}}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/teams/{team}/pools/{pool}/company:
    parameters: [{$ref: '#/components/parameters/team'}, {$ref: '#/components/parameters/pool'}]
    put:
      operationId: addCompanyPool
      summary: "Makes it a company pool, which every team recalls"
      responses:
        '204': {description: Done}
        default: {$ref: '#/components/responses/Problem'}
    delete:
      operationId: removeCompanyPool
      summary: "Stops it being a company pool"
      responses:
        '204': {description: Done}
        default: {$ref: '#/components/responses/Problem'}
  /api/teams/{team}/subscriptions:
    parameters: [{$ref: '#/components/parameters/team'}]
    get:
      operationId: listSubscriptions
      summary: "Lists the other teams' pools that this team recalls, asks for or is offered"
      responses:
        '200': {description: OK, content: {application/json: {schema: {type: object, required: [subscriptions, onOffer], properties: {subscriptions: {type: array, items: {type: object, required: [name, agreed, company, unwritten], properties: {name: {type: string}, agreed: {type: boolean}, company: {type: boolean}, unwritten: {type: boolean, description: Nothing has been written to a pool of that name}}}}, onOffer: {type: array, items: {type: string}}}}}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/teams/{team}/inbox:
    parameters: [{$ref: '#/components/parameters/team'}]
    get:
      operationId: listInbox
      summary: "Lists the notes in review and the flags"
      description: >-
        Oldest first, and at most 100 to a page.
      parameters: [{$ref: '#/components/parameters/cursor'}, {$ref: '#/components/parameters/limit'}]
      responses:
        '200': {description: OK, content: {application/json: {schema: {type: object, required: [items, next, reviews, flags, partial], properties: {items: {type: array, items: {$ref: '#/components/schemas/InboxItem'}}, next: {type: [string, 'null']}, reviews: {type: integer}, flags: {type: integer}, partial: {type: boolean}}}}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/teams/{team}/inbox/count:
    parameters: [{$ref: '#/components/parameters/team'}]
    get:
      operationId: countInbox
      summary: "Counts the notes in review and the flags"
      responses:
        '200': {description: OK, content: {application/json: {schema: {type: object, required: [reviews, flags], properties: {reviews: {type: integer}, flags: {type: integer}}}}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/teams/{team}/reviews/{id}:
    parameters: [{$ref: '#/components/parameters/team'}, {$ref: '#/components/parameters/id'}]
    post:
      operationId: decideReview
      summary: "Approves or rejects a note in review"
      description: >-
        An approval answers with the shared note's id. It is a 409 if the note has changed since the version that is
        given.
      requestBody: {required: true, content: {application/json: {schema: {type: object, required: [decision], properties: {decision: {enum: [approve, reject]}, version: {type: integer}, reason: {type: string}}}}}}
      responses:
        '200': {description: OK, content: {application/json: {schema: {type: object, required: [id], properties: {id: {type: string}}}}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/teams/{team}/flags/{id}:
    parameters: [{$ref: '#/components/parameters/team'}, {$ref: '#/components/parameters/id'}]
    delete:
      operationId: dismissFlag
      summary: "Closes a flag"
      responses:
        '204': {description: Done}
        default: {$ref: '#/components/responses/Problem'}
  /api/teams/{team}/outbox:
    parameters: [{$ref: '#/components/parameters/team'}]
    get:
      operationId: getOutbox
      summary: "Says how much waits for delivery"
      responses:
        '200': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/Outbox'}}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/teams/{team}/receipts:
    parameters: [{$ref: '#/components/parameters/team'}]
    get:
      operationId: listReceipts
      summary: "Lists the writes of the last 7 days, with their delivery states"
      parameters:
        - {$ref: '#/components/parameters/cursor'}
        - {$ref: '#/components/parameters/limit'}
        - {name: state, in: query, schema: {$ref: '#/components/schemas/DeliveryState'}}
      responses:
        '200': {description: OK, content: {application/json: {schema: {type: object, required: [receipts, next], properties: {receipts: {type: array, items: {$ref: '#/components/schemas/Receipt'}}, next: {type: [string, 'null']}}}}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/teams/{team}/dead-letters:
    parameters: [{$ref: '#/components/parameters/team'}]
    get:
      operationId: listDeadLetters
      summary: "Lists the changes that failed for good"
      parameters: [{name: after, in: query, schema: {type: string}, description: The next of an earlier page}, {name: limit, in: query, schema: {type: integer}}]
      responses:
        '200': {description: OK, content: {application/json: {schema: {type: object, required: [deadLetters, next], properties: {deadLetters: {type: array, items: {$ref: '#/components/schemas/DeadLetter'}}, next: {type: [string, 'null']}}}}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/teams/{team}/dead-letters/{id}/retry:
    parameters: [{$ref: '#/components/parameters/team'}, {$ref: '#/components/parameters/id'}]
    post:
      operationId: retryDeadLetter
      summary: "Queues a dead letter again"
      responses:
        '204': {description: Done}
        default: {$ref: '#/components/responses/Problem'}
  /api/teams/{team}/dead-letters/{id}:
    parameters: [{$ref: '#/components/parameters/team'}, {$ref: '#/components/parameters/id'}]
    delete:
      operationId: discardDeadLetter
      summary: "Discards a dead letter, unless it is a delete"
      responses:
        '204': {description: Done}
        default: {$ref: '#/components/responses/Problem'}
  /api/namespaces:
    get:
      operationId: listNamespaces
      summary: "Lists an upstream's namespaces, with suggested owners"
      description: >-
        A page may be empty though another follows.
      parameters: [{$ref: '#/components/parameters/cursor'}, {name: upstream, in: query, schema: {type: string}}, {name: q, in: query, schema: {type: string}}]
      responses:
        '200': {description: OK, content: {application/json: {schema: {type: object, required: [namespaces, next], properties: {namespaces: {type: array, items: {$ref: '#/components/schemas/OldNamespace'}}, next: {type: [string, 'null']}}}}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/teams/{team}/adoptions:
    parameters: [{$ref: '#/components/parameters/team'}]
    get:
      operationId: listAdoptions
      summary: "Lists the adopted namespaces"
      parameters: [{$ref: '#/components/parameters/cursor'}, {$ref: '#/components/parameters/limit'}]
      responses:
        '200': {description: OK, content: {application/json: {schema: {type: object, required: [adoptions, next], properties: {adoptions: {type: array, items: {$ref: '#/components/schemas/Adoption'}}, next: {type: [string, 'null']}}}}}}
        default: {$ref: '#/components/responses/Problem'}
    post:
      operationId: adopt
      summary: "Adopts a namespace, for one member or as shared"
      description: >-
        It becomes a side of the pool that the tag leads to, which is by default its own name. With no memberId it is
        shared. A name can be adopted only once at a time, across all teams and upstreams.
      requestBody: {required: true, content: {application/json: {schema: {type: object, required: [namespace], properties: {namespace: {type: string}, upstream: {type: string}, tag: {type: string}, memberId: {type: string}}}}}}
      responses:
        '200': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/Adoption'}}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/teams/{team}/adoptions/{id}:
    parameters: [{$ref: '#/components/parameters/team'}, {$ref: '#/components/parameters/id'}]
    delete:
      operationId: undoAdoption
      summary: "Undoes an adoption"
      responses:
        '204': {description: Done}
        default: {$ref: '#/components/responses/Problem'}
  /api/teams/{team}/copies/estimate:
    parameters: [{$ref: '#/components/parameters/team'}]
    post:
      operationId: estimateCopy
      summary: "Says what a namespace holds, and what copying its notes would cost"
      requestBody: {required: true, content: {application/json: {schema: {type: object, required: [namespace], properties: {namespace: {type: string}, upstream: {type: string}}}}}}
      responses:
        '200': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/CopyEstimate'}}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/teams/{team}/copies:
    parameters: [{$ref: '#/components/parameters/team'}]
    post:
      operationId: copyNamespace
      summary: "Copies the next notes of a namespace"
      requestBody: {required: true, content: {application/json: {schema: {type: object, required: [namespace], properties: {namespace: {type: string}, upstream: {type: string}, tag: {type: string}, cursor: {type: string}}}}}}
      responses:
        '200': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/CopyStep'}}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/teams/{team}/pools/{pool}/export:
    parameters: [{$ref: '#/components/parameters/team'}, {$ref: '#/components/parameters/pool'}]
    get:
      operationId: exportPool
      summary: "Exports the shared side"
      description: >-
        Oldest first, as the guards show it, and without what is in quarantine. Text that the store refused has complete
        false. Any other text that the store does not give fails the export.
      responses:
        '200': {description: OK, content: {application/x-ndjson: {schema: {}}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/teams/{team}/import:
    parameters: [{$ref: '#/components/parameters/team'}]
    post:
      operationId: importMemories
      summary: "Imports a file into a pool"
      description: >-
        The pool is named by its label or by a tag. Each line is an object, and only text is required. Importing an id
        again adds appended text, and otherwise replaces a note. With no id, equal texts are stored once. shared false
        keeps it private whatever the policy says. kind, which is note or transcript, metadata and createdAt are kept.

        importedFrom, or else firstWrite or writes, is shown as the file's claim of who first wrote it. history holds
        earlier versions. standing counts only for an owner, and within the pool's budget. openFlags become one flag of
        the importer's. A line with supersededBy or forgotten is kept and not recalled, and is refused if it is a
        transcript or over 60,000 bytes. Other keys are ignored.
      parameters:
        - {name: pool, in: query, schema: {type: string}}
        - {name: tag, in: query, schema: {type: string}}
        - {name: trial, in: query, schema: {type: boolean}, description: "Stores nothing, and says where the lines would go"}
      requestBody: {required: true, content: {application/x-ndjson: {schema: {}}}}
      responses:
        '200': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/ImportOutcome'}}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/teams/{team}/imports/{id}:
    parameters: [{$ref: '#/components/parameters/team'}, {$ref: '#/components/parameters/id'}]
    delete:
      operationId: undoImport
      summary: "Deletes the documents that your own import made"
      responses:
        '200': {description: OK, content: {application/json: {schema: {type: object, required: [deleted], properties: {deleted: {type: integer}}}}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/teams/{team}/moves:
    parameters: [{$ref: '#/components/parameters/team'}]
    get:
      operationId: listMoves
      summary: "Lists the moves, with their progress"
      parameters: [{$ref: '#/components/parameters/cursor'}, {$ref: '#/components/parameters/limit'}]
      responses:
        '200': {description: OK, content: {application/json: {schema: {type: object, required: [moves, next], properties: {moves: {type: array, items: {$ref: '#/components/schemas/Move'}}, next: {type: [string, 'null']}}}}}}
        default: {$ref: '#/components/responses/Problem'}
    post:
      operationId: startMove
      summary: "Moves a local pool, or all of the team's, to an upstream"
      requestBody: {required: true, content: {application/json: {schema: {type: object, properties: {pool: {type: string}, upstream: {type: string}}}}}}
      responses:
        '200': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/Move'}}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/audit/events:
    get:
      operationId: searchAudit
      summary: "Searches the audit events that you may see"
      description: >-
        Newest first. team and member take a name or an id. tokenId matches the token's calls and the changes that name
        it. machine, cli, source and requestId match whole, in any letter case. pool can be given with or without its
        kind. action takes up to 20, separated by commas. document matches an id in changed or returned. since is
        included and until is not.

        Admins and auditors see all events, an owner who names their team sees that team's, and any other search covers
        one's own. Where the first release recorded a removal without the tokens that it revoked, search for the
        member's id as document. A commit that was too late for its call still leaves an ok event, so the log errs
        towards saying that text was given out.
      parameters:
        - {$ref: '#/components/parameters/cursor'}
        - {$ref: '#/components/parameters/limit'}
        - {name: team, in: query, schema: {type: string}}
        - {name: member, in: query, schema: {type: string}}
        - {name: tokenId, in: query, schema: {type: string}}
        - {name: machine, in: query, schema: {type: string}}
        - {name: cli, in: query, schema: {type: string}}
        - {name: source, in: query, schema: {type: string}}
        - {name: pool, in: query, schema: {type: string}}
        - {name: document, in: query, schema: {type: string}}
        - {name: action, in: query, schema: {type: string}}
        - {name: outcome, in: query, schema: {type: string}}
        - {name: requestId, in: query, schema: {type: string}}
        - {name: since, in: query, schema: {type: string}}
        - {name: until, in: query, schema: {type: string}}
        - {name: sourceMismatch, in: query, schema: {type: boolean}}
      responses:
        '200': {description: OK, content: {application/json: {schema: {type: object, required: [events, next, scope], properties: {events: {type: array, items: {$ref: '#/components/schemas/AuditEvent'}}, next: {type: [string, 'null']}, scope: {enum: [all, team, own]}}}}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/audit/events.csv:
    get:
      operationId: exportAuditCsv
      summary: "Gives the whole of the same search as CSV"
      description: >-
        Text that could run as a spreadsheet formula gets an apostrophe in front.
      parameters:
        - {name: team, in: query, schema: {type: string}}
        - {name: member, in: query, schema: {type: string}}
        - {name: tokenId, in: query, schema: {type: string}}
        - {name: machine, in: query, schema: {type: string}}
        - {name: cli, in: query, schema: {type: string}}
        - {name: source, in: query, schema: {type: string}}
        - {name: pool, in: query, schema: {type: string}}
        - {name: document, in: query, schema: {type: string}}
        - {name: action, in: query, schema: {type: string}}
        - {name: outcome, in: query, schema: {type: string}}
        - {name: requestId, in: query, schema: {type: string}}
        - {name: since, in: query, schema: {type: string}}
        - {name: until, in: query, schema: {type: string}}
        - {name: sourceMismatch, in: query, schema: {type: boolean}}
      responses:
        '200': {description: OK, content: {text/csv: {schema: {type: string}}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/audit/export:
    get:
      operationId: exportAudit
      summary: "Exports the signed audit log"
      description: >-
        JSON Lines, oldest first, with all that was committed before the request. The cursor is a trailer's next or,
        after a broken download, the seq of the last whole event. It is a 409 if the log no longer holds that event.

        Each line has a type. The header has format (1), publicKey (Ed25519, X.509, base64), and the event that the file
        follows, as after and previousHash. An event ends in hash, which is the SHA-256 of the previous hash in hex
        followed by the line up to `,"hash"`. A checkpoint vouches for the events from since to upTo, whose last hash is
        hash. The trailer has upTo, next, and digest, which is the SHA-256 of all earlier lines, each ended by LF. Every
        line but an event ends in signature, the hex signature of the line up to `,"signature"`.
      parameters: [{$ref: '#/components/parameters/cursor'}]
      responses:
        '200': {description: OK, content: {application/x-ndjson: {schema: {}}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/audit/verification:
    post:
      operationId: verifyAudit
      summary: "Verifies the audit log, with lines of progress"
      responses:
        '200': {description: OK, content: {application/x-ndjson: {schema: {$ref: '#/components/schemas/Verification'}}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/teams/{team}/traces:
    parameters: [{$ref: '#/components/parameters/team'}]
    post:
      operationId: trace
      summary: "Finds the documents and writers of a sentence or an id"
      description: >-
        It takes text and perhaps a pool's label, or the id of a document, part or memory. It gives the best 20 matches,
        and lists the pools that could not be asked as unsearched.
      requestBody: {required: true, content: {application/json: {schema: {type: object, properties: {text: {type: string}, pool: {type: string}, id: {type: string}}}}}}
      responses:
        '200': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/Trace'}}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/documents/{id}:
    parameters: [{$ref: '#/components/parameters/id'}]
    get:
      operationId: getDocument
      summary: "Says who wrote a document"
      responses:
        '200': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/Document'}}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/documents/{id}/exposure:
    parameters: [{$ref: '#/components/parameters/id'}]
    get:
      operationId: getExposure
      summary: "Says who received a document"
      responses:
        '200': {description: OK, content: {application/json: {schema: {type: object, required: [documentId, certain, possible], properties: {documentId: {type: string}, certain: {type: array, items: {$ref: '#/components/schemas/Recipient'}}, possible: {type: array, items: {$ref: '#/components/schemas/Recipient'}}}}}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/documents/{id}/text:
    parameters: [{$ref: '#/components/parameters/id'}]
    get:
      operationId: getDocumentText
      summary: "Gives a shared document's text, for an incident"
      description: >-
        It stops at 800 parts or about 32 MB, and then complete is false.
      responses:
        '200': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/Reading'}}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/quarantines:
    post:
      operationId: imposeQuarantine
      summary: "Hides a document, or all that a token wrote"
      description: >-
        With a token and no until, it also covers later writes. It misses a document of which the token changed only the
        metadata. A repeat gives the same id.
      requestBody: {required: true, content: {application/json: {schema: {type: object, required: [reason], properties: {reason: {type: string}, documentId: {type: string}, tokenId: {type: string}, team: {type: string}, since: {type: string}, until: {type: string}}}}}}
      responses:
        '200': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/Quarantine'}}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/quarantines/{id}:
    parameters: [{$ref: '#/components/parameters/id'}]
    get:
      operationId: getQuarantine
      summary: "Gives a quarantine and the documents that it covers"
      responses:
        '200': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/Quarantine'}}}}
        default: {$ref: '#/components/responses/Problem'}
    delete:
      operationId: liftQuarantine
      summary: "Lifts a quarantine"
      responses:
        '204': {description: Done}
        default: {$ref: '#/components/responses/Problem'}
  /api/teams/{team}/quarantines:
    parameters: [{$ref: '#/components/parameters/team'}]
    get:
      operationId: listQuarantines
      summary: "Lists the team's quarantines"
      parameters: [{$ref: '#/components/parameters/cursor'}, {$ref: '#/components/parameters/limit'}]
      responses:
        '200': {description: OK, content: {application/json: {schema: {type: object, required: [quarantines, next], properties: {quarantines: {type: array, items: {$ref: '#/components/schemas/Quarantine'}}, next: {type: [string, 'null']}}}}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/purges:
    post:
      operationId: startPurge
      summary: "Purges some documents, or those of a quarantine"
      requestBody: {required: true, content: {application/json: {schema: {type: object, required: [reason], properties: {reason: {type: string}, documentIds: {type: array, items: {type: string}}, quarantineId: {type: string}}}}}}
      responses:
        '200': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/Purge'}}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/purges/{id}:
    parameters: [{$ref: '#/components/parameters/id'}]
    get:
      operationId: getPurge
      summary: "Says what a purge has verified as gone"
      description: >-
        A document is deleting until the store confirms, checking until it has been read back, and verified once the
        store shows nothing of it. It is refused if the store refused the delete, and still_held if the store still
        shows something, in which case the store is asked again at growing intervals. Purging again repeats the delete.
      responses:
        '200': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/Purge'}}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/teams/{team}/purges:
    parameters: [{$ref: '#/components/parameters/team'}]
    get:
      operationId: listPurges
      summary: "Lists the team's purges"
      parameters: [{$ref: '#/components/parameters/cursor'}, {$ref: '#/components/parameters/limit'}]
      responses:
        '200': {description: OK, content: {application/json: {schema: {type: object, required: [purges, next], properties: {purges: {type: array, items: {$ref: '#/components/schemas/Purge'}}, next: {type: [string, 'null']}}}}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/teams/{team}/sweeps:
    parameters: [{$ref: '#/components/parameters/team'}]
    post:
      operationId: startSweep
      summary: "Starts a sweep for a leaked value"
      description: >-
        The value has 8 to 10,000 characters. A sweep covers the text, history, metadata, tag and custom id of what the
        team had when it began, queued and quarantined documents included. It fetches at most 100 parts a second, and a
        team runs at most three at a time.
      requestBody: {required: true, content: {application/json: {schema: {type: object, required: [value, reason], properties: {value: {type: string}, reason: {type: string}, includePrivate: {type: boolean}}}}}}
      responses:
        '200': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/Sweep'}}}}
        default: {$ref: '#/components/responses/Problem'}
    get:
      operationId: listSweeps
      summary: "Lists the team's sweeps"
      parameters: [{$ref: '#/components/parameters/cursor'}, {$ref: '#/components/parameters/limit'}]
      responses:
        '200': {description: OK, content: {application/json: {schema: {type: object, required: [sweeps, next], properties: {sweeps: {type: array, items: {$ref: '#/components/schemas/Sweep'}}, next: {type: [string, 'null']}}}}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/sweeps/{id}:
    parameters: [{$ref: '#/components/parameters/id'}]
    get:
      operationId: getSweep
      summary: "Gives a sweep's progress and findings"
      responses:
        '200': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/Sweep'}}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/teams/{team}/private-looks:
    parameters: [{$ref: '#/components/parameters/team'}]
    post:
      operationId: lookIntoPrivate
      summary: "Reads or searches a member's private memory, and tells them"
      description: >-
        It takes a documentId, or a memberId and text.
      requestBody: {required: true, content: {application/json: {schema: {type: object, required: [reason], properties: {reason: {type: string}, documentId: {type: string}, memberId: {type: string}, text: {type: string}}}}}}
      responses:
        '200': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/PrivateLookResult'}}}}
        default: {$ref: '#/components/responses/Problem'}
    get:
      operationId: listPrivateLooks
      summary: "Lists the team's private looks"
      parameters: [{$ref: '#/components/parameters/cursor'}, {$ref: '#/components/parameters/limit'}]
      responses:
        '200': {description: OK, content: {application/json: {schema: {type: object, required: [looks, next], properties: {looks: {type: array, items: {$ref: '#/components/schemas/PrivateLook'}}, next: {type: [string, 'null']}}}}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/me/private-looks:
    get:
      operationId: listMyPrivateLooks
      summary: "Lists who looked into your private pools"
      parameters: [{$ref: '#/components/parameters/cursor'}, {$ref: '#/components/parameters/limit'}]
      responses:
        '200': {description: OK, content: {application/json: {schema: {type: object, required: [looks, next], properties: {looks: {type: array, items: {$ref: '#/components/schemas/PrivateLook'}}, next: {type: [string, 'null']}}}}}}
        default: {$ref: '#/components/responses/Problem'}
components:
  securitySchemes:
    adminToken: {type: http, scheme: bearer}
    session: {type: apiKey, in: cookie, name: memgate_session, description: "A change also needs the csrfToken of /api/me, as the header X-CSRF-Token"}
  parameters:
    team: {name: team, in: path, required: true, schema: {type: string}, description: "The team's name"}
    id: {name: id, in: path, required: true, schema: {type: string}}
    name: {name: name, in: path, required: true, schema: {type: string}}
    pool: {name: pool, in: path, required: true, schema: {type: string}, description: "A shared pool's label, such as shared:widgets"}
    cursor: {name: cursor, in: query, schema: {type: string}}
    limit: {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 500}}
  responses:
    Problem: {description: A refusal or failure, content: {application/json: {schema: {$ref: '#/components/schemas/Problem'}}}}
  schemas:
    Role: {enum: [owner, member, reader]}
    OrganisationRole: {enum: [admin, auditor]}
    DeliveryState: {enum: [accepted, delivered, processed, empty, failed, deleting, deleted]}
    Problem:
      type: object
      required: [error, details, code, requestId, message]
      properties:
        error: {type: string}
        details: {type: string}
        code: {type: string}
        requestId: {type: string}
        message: {type: string}
        field: {type: string}
    Named:
      type: object
      required: [id, name]
      properties:
        id: {type: string, format: uuid}
        name: {type: string}
    TeamRole:
      type: object
      required: [id, name, role]
      properties:
        id: {type: string, format: uuid}
        name: {type: string}
        role: {$ref: '#/components/schemas/Role'}
    Me:
      description: "For the admin token, only kind, organisationRoles, teams and namesakes"
      type: object
      required: [kind, organisationRoles, teams, namesakes]
      properties:
        kind: {enum: [person, adminToken]}
        id: {type: string, format: uuid}
        name: {type: string}
        email: {type: [string, 'null']}
        suspended: {type: boolean}
        signsInByLink: {type: boolean, description: "No identity provider knows them, so signing in again takes a one-time link"}
        csrfToken: {type: string}
        namesakes: {type: array, description: "Members who share a name with another that this person can meet. Empty for the admin token", items: {type: object, required: [id, email], properties: {id: {type: string, format: uuid}, email: {type: [string, 'null']}}}}
        organisationRoles: {type: array, items: {$ref: '#/components/schemas/OrganisationRole'}}
        teams: {type: array, items: {$ref: '#/components/schemas/TeamRole'}}
    Person:
      type: object
      required: [id, kind, name, email, suspended, issuer, subject, lapsed, erased, provisioned, deactivated, organisationRoles, teams]
      properties:
        id: {type: string, format: uuid}
        kind: {enum: [person, serviceAccount]}
        name: {type: string}
        email: {type: [string, 'null']}
        suspended: {type: boolean}
        issuer: {type: string}
        subject: {type: string}
        lapsed: {type: boolean}
        provisioned: {type: boolean, description: Whether a SCIM user is joined to them}
        deactivated: {type: boolean, description: "Whether the directory has stopped them, which also makes them suspended"}
        erased: {type: boolean}
        organisationRoles: {type: array, items: {$ref: '#/components/schemas/OrganisationRole'}}
        teams: {type: array, items: {$ref: '#/components/schemas/TeamRole'}}
    Erasure:
      type: object
      required: [state, sharedMemories, remaining, requestedAt, finishedAt]
      properties:
        state: {enum: [erasing, done]}
        sharedMemories: {enum: [keep, delete]}
        remaining: {type: integer, description: Documents that a store has yet to delete or relabel}
        requestedAt: {type: string, format: date-time}
        finishedAt: {type: [string, 'null'], format: date-time}
    Member:
      type: object
      required: [id, kind, name, email, suspended, role, fromTeamsFile]
      properties:
        id: {type: string, format: uuid}
        kind: {enum: [person, serviceAccount]}
        name: {type: string}
        email: {type: [string, 'null']}
        suspended: {type: boolean}
        role: {$ref: '#/components/schemas/Role'}
        fromTeamsFile: {type: boolean}
    RoleRule:
      description: A role that the teams file gives
      type: object
      required: [kind, value, role]
      properties:
        kind: {enum: [group, email, subject, service_account]}
        value: {type: string}
        role: {$ref: '#/components/schemas/Role'}
    Invitation:
      type: object
      required: [id, role, label, expiresAt]
      properties:
        label: {type: [string, 'null']}
        id: {type: string, format: uuid}
        role: {$ref: '#/components/schemas/Role'}
        expiresAt: {type: string, format: date-time}
        url: {type: string, description: Only in the reply that makes it}
    TeamSummary:
      type: object
      required: [id, name, managedByTeamsFile]
      properties:
        id: {type: string, format: uuid}
        name: {type: string}
        managedByTeamsFile: {type: boolean}
    Team:
      type: object
      required: [id, name, managedByTeamsFile, policyVersion, policy]
      properties:
        id: {type: string, format: uuid}
        name: {type: string}
        managedByTeamsFile: {type: boolean, description: "Its policy is in the teams file, and changing it here is a 409"}
        policyVersion: {type: integer}
        policy: {$ref: '#/components/schemas/Policy'}
    Policy:
      description: Replies hold every key
      type: object
      required: [userPool, projectPool, captures, store, fileUploads, sharedWrites, publish, subscribe, retention, urlContent, pins, limits, guards]
      properties:
        userPool: {type: [string, 'null']}
        projectPool: {type: [string, 'null']}
        captures: {enum: [private, shared, none]}
        store: {type: string}
        fileUploads: {type: boolean}
        sharedWrites: {enum: [open, review]}
        publish: {type: array, items: {type: string}}
        subscribe: {type: array, items: {type: string}}
        pins: {type: array, items: {$ref: '#/components/schemas/Pin'}}
        retention: {$ref: '#/components/schemas/Retention'}
        urlContent: {enum: [allow, refuse]}
        limits: {$ref: '#/components/schemas/Limits'}
        guards: {$ref: '#/components/schemas/Guards'}
    PolicyInput:
      description: Any part of a Policy. What is omitted takes its default
      type: object
      properties:
        userPool: {type: [string, 'null']}
        projectPool: {type: [string, 'null']}
        captures: {enum: [private, shared, none]}
        store: {type: string}
        fileUploads: {type: boolean}
        sharedWrites: {enum: [open, review]}
        publish: {type: array, items: {type: string}}
        subscribe: {type: array, items: {type: string}}
        pins: {type: array, items: {}}
        retention: {}
        urlContent: {enum: [allow, refuse]}
        limits: {}
        guards: {}
    Pin:
      type: object
      required: [pool, remotes, tags]
      properties:
        pool: {type: string}
        remotes: {type: array, items: {type: string}}
        tags: {type: array, items: {type: string}}
        sharedWrites: {enum: [open, review], description: Absent where the pool goes by the team}
    Limits:
      type: object
      required: [recallPerMinute, recallBurst, teamRecallPerMinute, writeMegabytesPerDay, backlog]
      properties:
        recallPerMinute: {type: integer}
        recallBurst: {type: integer}
        teamRecallPerMinute: {type: integer}
        writeMegabytesPerDay: {type: integer}
        backlog: {type: integer}
    Guards:
      type: object
      required: [secrets, patterns, privateSpans, injectedBlocks, dontRemember, wrappers, skip]
      properties:
        secrets: {enum: [redact, refuse, allow]}
        patterns: {type: array, items: {$ref: '#/components/schemas/Pattern'}}
        privateSpans: {type: boolean}
        injectedBlocks: {type: boolean}
        dontRemember: {type: boolean}
        wrappers: {type: boolean}
        skip: {type: array, items: {$ref: '#/components/schemas/Pattern'}}
    Pattern:
      type: object
      required: [name, pattern]
      properties:
        name: {type: string}
        pattern: {type: string}
    Retention:
      description: How long after its last write a document is deleted, such as 90d. Null means for ever
      type: object
      required: [transcripts, notes]
      properties:
        transcripts: {type: [string, 'null']}
        notes: {type: [string, 'null']}
    Hold:
      description: A legal hold on a team, or else on a person
      type: object
      required: [team, personId, person, reason, createdAt]
      properties:
        team: {type: [string, 'null']}
        personId: {type: [string, 'null'], format: uuid}
        person: {type: [string, 'null']}
        reason: {type: string}
        createdAt: {type: string, format: date-time}
    PreservedDocument:
      type: object
      required: [id, team, memberId, member, shared, deletedAt]
      properties:
        memberId: {type: string, format: uuid}
        id: {type: string}
        team: {type: string}
        member: {type: string}
        shared: {type: boolean}
        deletedAt: {type: [string, 'null'], format: date-time}
    PolicyVersion:
      type: object
      required: [version, policy, changedBy, changedAt]
      properties:
        version: {type: integer}
        policy: {$ref: '#/components/schemas/Policy'}
        changedBy: {type: string}
        changedAt: {type: string, format: date-time}
    PoolMove:
      description: "Tags in use whose writes would go to another pool. Their members gain `to`, and lose `from` unless it is still read"
      type: object
      required: [from, to, rule, fromStillRead, tags, tagCount, members, memberCount]
      properties:
        from: {type: string}
        to: {type: string}
        rule: {type: integer}
        fromStillRead: {type: boolean}
        tags: {type: array, items: {type: string}, description: The first 10}
        tagCount: {type: integer}
        members: {type: array, items: {$ref: '#/components/schemas/Named'}, description: The first 20}
        memberCount: {type: integer}
    Token:
      type: object
      required: [id, team, memberId, member, cli, machine, client, access, issuedById, issuedBy, createdAt, expiresAt, lastUsedAt, revokedAt, clientVersion, source, sourceMismatches, lastMismatchAt, lastMismatchSource]
      properties:
        id: {type: string, format: uuid}
        team: {type: string}
        memberId: {type: string, format: uuid}
        member: {type: string}
        cli: {type: string}
        machine: {type: string}
        createdAt: {type: string, format: date-time}
        expiresAt: {type: string, format: date-time}
        lastUsedAt: {type: [string, 'null'], format: date-time}
        revokedAt: {type: [string, 'null'], format: date-time}
        client: {type: [string, 'null'], description: What its OAuth client calls itself}
        access: {$ref: '#/components/schemas/TokenAccess'}
        issuedById: {type: [string, 'null'], format: uuid}
        issuedBy: {type: [string, 'null'], description: The person who issued a service account's token}
        clientVersion: {type: [string, 'null'], description: The latest User-Agent}
        source: {type: [string, 'null'], description: The latest x-sm-source}
        sourceMismatches: {type: integer}
        lastMismatchAt: {type: [string, 'null'], format: date-time}
        lastMismatchSource: {type: [string, 'null']}
    TokenAccess: {enum: [recall, write]}
    JobRuleInput:
      type: object
      required: [platform, repositoryId]
      properties:
        platform: {enum: [github, gitlab]}
        repositoryId: {type: string, description: The repository's or project's number}
        ref: {type: string, description: "Such as refs/heads/main. Required with write"}
        access: {$ref: '#/components/schemas/TokenAccess'}
        expiresIn: {type: string, description: "Default 1h, and at most 12h"}
    JobRule:
      type: object
      required: [id, team, serviceAccount, platform, repositoryId, ref, access, lifetimeSeconds, issuedById, issuedBy, createdAt]
      properties:
        id: {type: string, format: uuid}
        team: {type: string}
        serviceAccount: {type: string}
        platform: {enum: [github, gitlab]}
        repositoryId: {type: string}
        ref: {type: [string, 'null']}
        access: {$ref: '#/components/schemas/TokenAccess'}
        lifetimeSeconds: {type: integer}
        issuedById: {type: [string, 'null'], format: uuid}
        issuedBy: {type: [string, 'null'], description: Null for the admin token}
        createdAt: {type: string, format: date-time}
    Handover:
      type: object
      required: [tokens, jobRules, teams]
      properties:
        tokens: {type: array, items: {$ref: '#/components/schemas/Token'}}
        jobRules: {type: array, items: {$ref: '#/components/schemas/JobRule'}}
        teams: {type: array, items: {type: object, required: [id, name], properties: {id: {type: string, format: uuid}, name: {type: string}}}}
    FleetState: {enum: [notConnected, stopped, quiet, outdated, connected]}
    FleetEntry:
      type: object
      required: [memberId, member, email, teams, machine, clis, lastUsedAt, hooksVersion, state]
      properties:
        memberId: {type: string, format: uuid}
        member: {type: string}
        email: {type: [string, 'null']}
        teams: {type: array, items: {type: string}}
        machine: {type: [string, 'null'], description: Null for a person who has none}
        clis: {type: array, items: {type: string}}
        lastUsedAt: {type: [string, 'null'], format: date-time}
        hooksVersion: {type: [string, 'null'], description: Null if the gateway's own hooks have not called}
        state: {$ref: '#/components/schemas/FleetState'}
    FleetSummary:
      type: object
      required: [hooksVersion, quietAfterDays, people, notConnected, stopped, quiet, outdated, connected]
      properties:
        hooksVersion: {type: string, description: The version that this gateway serves}
        quietAfterDays: {type: integer}
        people: {type: integer}
        notConnected: {type: integer}
        stopped: {type: integer}
        quiet: {type: integer}
        outdated: {type: integer}
        connected: {type: integer}
    Overview:
      type: object
      required: [range, stepSeconds, series, totals, upstreams, outbox, attention, setup]
      properties:
        range: {enum: [hour, day, week, month]}
        stepSeconds: {type: integer}
        series: {type: array, items: {$ref: '#/components/schemas/Activity'}, description: "Oldest first, with no gaps"}
        totals: {$ref: '#/components/schemas/Activity'}
        upstreams: {type: array, items: {$ref: '#/components/schemas/Upstream'}, description: As the replica that answers sees them}
        outbox: {$ref: '#/components/schemas/Outbox'}
        attention: {type: array, items: {$ref: '#/components/schemas/Attention'}}
        setup: {$ref: '#/components/schemas/Setup'}
    Activity:
      type: object
      required: [start, recalls, captures, refusals, failures, recallMillisP50, recallMillisP95, upstreamReads, upstreamReadsSaved]
      properties:
        start: {type: string, format: date-time}
        recalls: {type: integer}
        captures: {type: integer}
        refusals: {type: integer, description: Agent calls answered 4xx}
        failures: {type: integer, description: Agent calls answered 5xx}
        recallMillisP50: {type: [number, 'null']}
        recallMillisP95: {type: [number, 'null']}
        upstreamReads: {type: integer}
        upstreamReadsSaved: {type: integer}
    Upstream:
      type: object
      required: [name, readBreaker, writeBreaker, budgetPerMinute, budgetUsed, alerts, failing]
      properties:
        name: {type: string}
        readBreaker: {enum: [closed, open, half_open]}
        writeBreaker: {enum: [closed, open, half_open]}
        budgetPerMinute: {type: integer}
        budgetUsed: {type: integer}
        alerts: {type: object, additionalProperties: {type: integer}, description: "Counts since start-up, such as key_rejected"}
        failing: {type: array, items: {enum: [key_rejected, credits_spent, forbidden, timeout, connection, server_error, unreadable, wrong_url]}, description: Why its latest calls failed}
    Outbox:
      type: object
      required: [queued, oldestQueuedAt, deadLetters]
      properties:
        queued: {type: integer}
        oldestQueuedAt: {type: [string, 'null'], format: date-time}
        deadLetters: {type: integer}
        upstreams: {type: array, items: {$ref: '#/components/schemas/Upstream'}, description: Left out in the overview}
    Attention:
      type: object
      required: [kind, team, upstream, count]
      properties:
        kind: {enum: [upstream_failing, breaker_open, budget_low, dead_letters, backlog_old, source_mismatches, tokens_expiring, unpinned_tags]}
        team: {type: [string, 'null']}
        upstream: {type: [string, 'null']}
        count: {type: integer}
    Setup:
      description: The steps to a first agent
      type: object
      required: [team, member, token, agentConnected, memorySaved]
      properties:
        team: {type: boolean}
        member: {type: boolean}
        token: {type: boolean}
        agentConnected: {type: boolean}
        memorySaved: {type: boolean}
    Pool:
      type: object
      required: [pool, store, former, userPool, projectPool, remotes, tags, review, published, documents, lastWriteAt, writerCount, writers]
      properties:
        pool: {type: string, description: "Its label: shared:NAME, or repository:TAG"}
        store: {type: [string, 'null'], description: Null until the first write}
        former: {type: boolean, description: No tag writes to it any more}
        userPool: {type: boolean}
        projectPool: {type: boolean}
        remotes: {type: array, items: {type: string}}
        tags: {type: array, items: {type: string}}
        review: {type: boolean, description: Whether members' notes wait for an owner}
        published: {type: boolean}
        documents: {type: integer, description: On the shared side}
        lastWriteAt: {type: [string, 'null'], format: date-time}
        writerCount: {type: integer}
        writers: {type: array, items: {$ref: '#/components/schemas/Writer'}, description: The 10 who began the most documents. An edit does not count}
    Writer:
      type: object
      required: [id, name, documents]
      properties:
        id: {type: string, format: uuid}
        name: {type: string}
        documents: {type: integer}
    Repository:
      type: object
      required: [tag, name, claims, chosen, inDoubt]
      properties:
        tag: {type: string}
        name: {type: string, description: "Its remote as a pin gives it, or else the tag"}
        claims: {type: array, items: {type: object, required: [team, pool, endorsed], properties: {team: {type: string}, pool: {type: string}, endorsed: {type: boolean, description: Whether an admin or the teams file made the pin}}}}
        chosen: {type: [string, 'null']}
        inDoubt: {type: boolean, description: Whether some token's notes stay private until a team is chosen}
    PrivatePool:
      description: "A private pool, or one's private side of a shared one"
      type: object
      required: [pool, documents, lastWriteAt]
      properties:
        pool: {type: string}
        documents: {type: integer}
        lastWriteAt: {type: [string, 'null'], format: date-time}
    Provenance:
      description: One write to a document. The source is only a claim
      type: object
      required: [memberId, member, tokenId, cli, machine, source, requestId, bytes, writtenAt, state, reason]
      properties:
        memberId: {type: string, format: uuid}
        member: {type: string}
        tokenId: {type: string, format: uuid, description: "For cli console, stands for a browser session"}
        cli: {type: string}
        machine: {type: string}
        source: {type: [string, 'null']}
        requestId: {type: string}
        bytes: {type: integer}
        writtenAt: {type: string, format: date-time}
        state: {$ref: '#/components/schemas/DeliveryState'}
        reason: {type: [string, 'null']}
    Memory:
      type: object
      required: [id, pool, shared, kind, title, text, customId, metadata, removals, status, canDelete, canEdit, version, standing, supersededBy, flags, rejected, rejection, importedFrom, recalls, recallers, createdAt, updatedAt, writeCount, firstWrite, writes]
      properties:
        id: {type: string}
        pool: {type: string}
        shared: {type: boolean}
        kind: {enum: [note, transcript]}
        title: {type: [string, 'null']}
        text: {type: [string, 'null'], description: "In a list, the start of it. Null when the store could not give it"}
        customId: {type: [string, 'null'], description: Only one's own}
        metadata: {type: [object, 'null'], additionalProperties: {}, description: "Only one's own, except in an export"}
        removals: {type: object, additionalProperties: {type: integer}, description: Only one's own}
        status: {enum: [done, dreaming, indexing, queued, failed]}
        canDelete: {type: boolean}
        canEdit: {type: boolean, description: "Whether one may edit or supersede it, at once or through review"}
        version: {type: integer, description: Rises with each change of its text}
        standing: {type: boolean}
        supersededBy: {type: [string, 'null']}
        flags: {type: integer, description: Open flags}
        rejected: {type: boolean, description: Whether an owner has turned it down in review}
        rejection: {type: [string, 'null'], description: Their reason}
        recalls: {type: integer, description: "By agents, in the last 30 days. Counted only on a shared side"}
        recallers: {type: integer}
        importedFrom: {type: [string, 'null'], description: "Who first wrote it, as an imported file says"}
        createdAt: {type: string, format: date-time}
        updatedAt: {type: string, format: date-time}
        writeCount: {type: integer}
        firstWrite: {oneOf: [{$ref: '#/components/schemas/Provenance'}, {type: 'null'}], description: The write with which the text starts}
        writes: {type: array, items: {$ref: '#/components/schemas/Provenance'}, description: "Newest first: one in a list, else up to 100"}
        complete: {type: boolean, description: Only in an export. False when the store refused some of its text}
        forgotten: {type: boolean, description: Only in an export. Its text holds a memory that was forgotten}
        history: {type: array, items: {$ref: '#/components/schemas/NoteVersion'}, description: Only in an export}
        openFlags: {type: array, description: Only in an owner's export, items: {type: object, required: [member, kind, reason], properties: {member: {type: string}, kind: {type: string}, reason: {type: string}}}}
    Visibility: {enum: [team, review, private]}
    PoolView: {enum: [standing, most_used, never_used, copies, author_left, flagged, superseded]}
    SimilarNote:
      type: object
      required: [id, text, exact]
      properties:
        id: {type: string}
        text: {type: string}
        exact: {type: boolean}
    Written:
      type: object
      required: [id, stored, visibility, removals, similar]
      properties:
        id: {type: string}
        stored: {type: boolean, description: "False if the guards left nothing"}
        visibility: {$ref: '#/components/schemas/Visibility'}
        removals: {type: object, additionalProperties: {type: integer}}
        similar: {type: array, items: {$ref: '#/components/schemas/SimilarNote'}}
    NotePreview:
      type: object
      required: [text, visibility, removals, similar]
      properties:
        text: {type: string}
        visibility: {$ref: '#/components/schemas/Visibility'}
        removals: {type: object, additionalProperties: {type: integer}}
        similar: {type: array, items: {$ref: '#/components/schemas/SimilarNote'}}
    NoteVersion:
      type: object
      required: [version, text, superseded, write, origin]
      properties:
        origin: {type: [object, 'null'], description: What an imported file says of it, required: [byline, writtenAt], properties: {byline: {type: [string, 'null']}, writtenAt: {type: [string, 'null'], format: date-time}}}
        version: {type: integer}
        text: {type: string}
        superseded: {type: boolean}
        write: {$ref: '#/components/schemas/Provenance'}
    InboxItem:
      type: object
      required: [type, documentId, flagId, pool, change, memberId, member, createdAt, reason, memory, target, outdated, refusal]
      properties:
        type: {enum: [review, flag]}
        documentId: {type: string}
        flagId: {type: [string, 'null']}
        pool: {type: string}
        change: {enum: [new, edit, supersede, wrong, stale]}
        memberId: {type: string}
        member: {type: string, description: "Who sent it for review, or flagged it"}
        createdAt: {type: string, format: date-time}
        reason: {type: [string, 'null']}
        memory: {$ref: '#/components/schemas/Memory'}
        target: {oneOf: [{$ref: '#/components/schemas/Memory'}, {type: 'null'}], description: The note that it would change or supersede}
        outdated: {type: boolean, description: "That note has changed or gone, so this can only be rejected"}
        refusal: {type: [string, 'null'], description: "Why the store refused the text when it was last approved, which brought it back here"}
    PoolHealth:
      type: object
      required: [notes, standing, mostUsed, neverUsed, copies, authorLeft, flagged, superseded, standingBytes, standingBudget, company, days]
      properties:
        notes: {type: integer, description: "Live notes. The next seven count each view"}
        standing: {type: integer}
        mostUsed: {type: integer}
        neverUsed: {type: integer}
        copies: {type: integer}
        authorLeft: {type: integer}
        flagged: {type: integer}
        superseded: {type: integer}
        standingBytes: {type: integer}
        standingBudget: {type: object, required: [notes, bytes], properties: {notes: {type: integer}, bytes: {type: integer}}}
        company: {type: boolean}
        days: {type: array, items: {type: object, required: [day, recalls, recallers], properties: {day: {type: string, format: date}, recalls: {type: integer}, recallers: {type: integer}}}}
    Hit:
      type: object
      required: [text, score, pool, documentId, canDelete, write, certain, worthShowing, timesSaved, grounds]
      properties:
        worthShowing: {type: boolean, description: "Whether the score reaches 0.55, which plugins ask of a hit"}
        timesSaved: {type: integer, description: In how many documents the search found this text}
        grounds:
          type: [object, 'null']
          description: What matched. Null unless the pool is local
          required: [words, closeness]
          properties:
            words: {type: array, items: {type: string}, description: "Up to 12 of the query's words that the text holds, whole or in part"}
            closeness: {type: [number, 'null'], description: "In meaning, from 0 to 1. Null where only words were compared"}
        certain: {type: boolean, description: "False where the store may have formed the text from other writes too, so that this one is only its main source"}
        text: {type: string}
        score: {type: number}
        pool: {type: string}
        documentId: {type: [string, 'null'], description: Null when the store names no document}
        canDelete: {type: boolean}
        write: {oneOf: [{$ref: '#/components/schemas/Provenance'}, {type: 'null'}]}
    UnpinnedTag:
      type: object
      required: [tag, reads, writes, lastUsedAt, memberCount, members]
      properties:
        tag: {type: string}
        reads: {type: integer}
        writes: {type: integer}
        lastUsedAt: {type: string, format: date-time}
        memberCount: {type: integer}
        members: {type: array, items: {$ref: '#/components/schemas/Named'}, description: The first 20}
    Resolution:
      type: object
      required: [tag, rule, pool, shared, notes, transcripts, reads]
      properties:
        tag: {type: string}
        rule: {type: integer}
        pool: {type: string}
        shared: {type: boolean}
        notes: {enum: [shared, private, refused], description: The side that a note goes to}
        transcripts: {enum: [shared, private, none]}
        reads: {type: array, items: {$ref: '#/components/schemas/PoolRule'}, description: Every pool that a recall covers}
    PoolRule:
      type: object
      required: [pool, rule]
      properties:
        pool: {type: string}
        rule: {type: integer}
    Machine:
      description: "One member's machine: a row of the matrix"
      type: object
      required: [memberId, member, machine, cells]
      properties:
        memberId: {type: string, format: uuid}
        member: {type: string}
        machine: {type: string}
        cells: {type: array, items: {$ref: '#/components/schemas/MachineCell'}, description: A CLI that has a token and wrote nothing has one cell with no pool}
    MachineCell:
      type: object
      required: [cli, pool, shared, writes, bytes, lastWriteAt]
      properties:
        cli: {type: string}
        pool: {type: [string, 'null']}
        shared: {type: boolean}
        writes: {type: integer}
        bytes: {type: integer}
        lastWriteAt: {type: [string, 'null'], format: date-time}
    Receipt:
      type: object
      required: [id, documentId, pool, shared, memberId, member, cli, machine, bytes, state, reason, memories, acceptedAt, deliveredAt]
      properties:
        id: {type: string}
        documentId: {type: string}
        pool: {type: string}
        shared: {type: boolean}
        memberId: {type: string, format: uuid}
        member: {type: string}
        cli: {type: string}
        machine: {type: string}
        bytes: {type: integer}
        state: {$ref: '#/components/schemas/DeliveryState'}
        reason: {type: [string, 'null']}
        memories: {type: [integer, 'null']}
        acceptedAt: {type: string, format: date-time}
        deliveredAt: {type: [string, 'null'], format: date-time}
    DeadLetter:
      type: object
      required: [id, operation, documentId, memberId, reason, textKept, queuedAt]
      properties:
        id: {type: string}
        operation: {type: string}
        documentId: {type: [string, 'null']}
        memberId: {type: [string, 'null'], format: uuid}
        reason: {type: string}
        textKept: {type: boolean}
        queuedAt: {type: string, format: date-time}
    Adoption:
      type: object
      required: [id, team, namespace, upstream, pool, memberId, member, documents, state, createdBy, createdAt]
      properties:
        id: {type: string}
        team: {type: string}
        namespace: {type: string}
        upstream: {type: string}
        pool: {type: string}
        memberId: {type: [string, 'null']}
        member: {type: [string, 'null']}
        documents: {type: integer}
        state: {enum: [active, suspended, undone]}
        createdBy: {type: string}
        createdAt: {type: string, format: date-time}
    OwnerSuggestion:
      type: object
      required: [team, memberId, member, pool]
      properties:
        team: {type: string}
        memberId: {type: [string, 'null']}
        member: {type: [string, 'null']}
        pool: {type: string}
    OldNamespace:
      type: object
      required: [namespace, kind, documents, memories, updatedAt, suggestions, adoption]
      properties:
        namespace: {type: string}
        kind: {enum: [personal, repository, other]}
        documents: {type: integer}
        memories: {type: integer}
        updatedAt: {type: string, format: date-time}
        suggestions: {type: array, items: {$ref: '#/components/schemas/OwnerSuggestion'}}
        adoption: {oneOf: [{$ref: '#/components/schemas/Adoption'}, {type: 'null'}]}
    CopyEstimate:
      type: object
      required: [documents, personalDocuments, projectDocuments, tokens, dollars]
      properties:
        documents: {type: integer}
        personalDocuments: {type: integer}
        projectDocuments: {type: integer}
        tokens: {type: integer}
        dollars: {type: number}
    CopyStep:
      type: object
      required: [copied, skipped, seen, total, next]
      properties:
        copied: {type: integer}
        skipped: {type: integer}
        seen: {type: integer}
        total: {type: integer}
        next: {type: [string, 'null']}
    ImportOutcome:
      type: object
      required: [id, pool, imported, visibility, refused, warnings]
      properties:
        id: {type: [string, 'null'], description: Null for a trial}
        pool: {type: string}
        visibility: {type: object, required: [team, review, private], properties: {team: {type: integer}, review: {type: integer}, private: {type: integer}}}
        warnings: {type: array, description: Lines that were stored without one of their states, items: {type: object, required: [line, message], properties: {line: {type: integer}, message: {type: string}}}}
        imported: {type: integer}
        refused: {type: array, items: {type: object, required: [line, message], properties: {line: {type: integer}, message: {type: string}}}}
    Move:
      type: object
      required: [id, pool, upstream, state, parts, remaining, failed, createdBy, createdAt]
      properties:
        id: {type: string}
        pool: {type: [string, 'null']}
        upstream: {type: string}
        state: {enum: [moving, done, failed]}
        parts: {type: integer}
        remaining: {type: integer}
        failed: {type: integer}
        createdBy: {type: string}
        createdAt: {type: string, format: date-time}
    AuditEvent:
      type: object
      required: [seq, id, time, requestId, action, outcome, member]
      properties:
        seq: {type: integer}
        id: {type: string, format: uuid}
        time: {type: string, format: date-time}
        requestId: {type: string}
        action: {type: string}
        outcome: {type: string}
        member: {type: string}
        memberId: {type: string, format: uuid}
        team: {type: string}
        teamId: {type: string, format: uuid}
        tokenId: {type: string, format: uuid}
        cli: {type: string}
        machine: {type: string}
        source: {type: string}
        sourceCli: {type: string}
        sourceMachine: {type: string}
        sourceMismatch: {type: boolean}
        clientVersion: {type: string}
        address: {type: string}
        policyVersion: {type: integer}
        pools: {type: array, items: {$ref: '#/components/schemas/PoolUse'}}
        changed: {type: array, items: {type: string}}
        returned: {type: array, items: {type: string}}
        unattributedSides: {type: array, items: {type: integer}}
        details: {type: object, additionalProperties: {type: string}}
    PoolUse:
      type: object
      required: [pool, shared]
      properties:
        pool: {type: string}
        shared: {type: boolean}
        tag: {type: string}
        rule: {type: integer}
        sideId: {type: integer}
    AgentCall:
      type: object
      required: [event, removals, deliveries]
      properties:
        event: {$ref: '#/components/schemas/AuditEvent'}
        removals: {type: object, additionalProperties: {type: integer}, description: "What was taken out before storing, by reason"}
        deliveries: {type: array, items: {$ref: '#/components/schemas/Delivery'}, description: One for each part that the call wrote}
    Delivery:
      type: object
      required: [documentId, state, reason, memories]
      properties:
        documentId: {type: string}
        state: {$ref: '#/components/schemas/DeliveryState'}
        reason: {type: [string, 'null']}
        memories: {type: [integer, 'null']}
    Verification:
      description: "A line of progress, or with `verified` the last line"
      type: object
      required: [events]
      properties:
        events: {type: integer}
        verified: {type: boolean}
        message: {type: string}
    Document:
      description: What the ledger knows of a document. It holds no text
      type: object
      required: [id, pool, shared, kind, memberId, member, createdAt, deletedAt, quarantineIds, writes]
      properties:
        id: {type: string}
        pool: {type: string}
        shared: {type: boolean}
        kind: {enum: [note, transcript]}
        memberId: {type: string, format: uuid}
        member: {type: string}
        createdAt: {type: string, format: date-time}
        deletedAt: {type: [string, 'null'], format: date-time}
        quarantineIds: {type: array, items: {type: string, format: uuid}}
        writes: {type: array, items: {$ref: '#/components/schemas/DocumentWrite'}}
    DocumentWrite:
      type: object
      required: [partId, memberId, member, tokenId, cli, machine, source, requestId, state, createdAt, tokenRevoked]
      properties:
        tokenRevoked: {type: boolean}
        partId: {type: string}
        memberId: {type: string, format: uuid}
        member: {type: string}
        tokenId: {type: string, format: uuid}
        cli: {type: string}
        machine: {type: string}
        source: {type: [string, 'null']}
        requestId: {type: string}
        state: {$ref: '#/components/schemas/DeliveryState'}
        createdAt: {type: string, format: date-time}
    Recipient:
      type: object
      required: [memberId, member, tokenId, cli, machine, count, firstAt, lastAt]
      properties:
        memberId: {type: [string, 'null'], format: uuid}
        member: {type: string}
        tokenId: {type: [string, 'null'], format: uuid}
        cli: {type: [string, 'null']}
        machine: {type: [string, 'null']}
        count: {type: integer}
        firstAt: {type: string, format: date-time}
        lastAt: {type: string, format: date-time}
    Trace:
      type: object
      required: [matches, unsearched]
      properties:
        matches: {type: array, items: {$ref: '#/components/schemas/TraceMatch'}}
        unsearched: {type: array, items: {$ref: '#/components/schemas/Unsearched'}}
    TraceMatch:
      type: object
      required: [pool, score, text, write, certain, document]
      properties:
        write: {oneOf: [{$ref: '#/components/schemas/DocumentWrite'}, {type: 'null'}], description: The write that this very text came from}
        certain: {type: boolean, description: "False where the store may have formed the text from other writes too, so that this one is only its main source"}
        pool: {type: string}
        score: {type: [number, 'null']}
        text: {type: [string, 'null']}
        document: {oneOf: [{$ref: '#/components/schemas/Document'}, {type: 'null'}]}
    Unsearched:
      type: object
      required: [pool, error]
      properties:
        pool: {type: string}
        error: {type: string}
    Reading:
      type: object
      required: [complete, parts]
      properties:
        complete: {type: boolean}
        parts: {type: array, items: {$ref: '#/components/schemas/PartText'}}
    PartText:
      type: object
      required: [partId, text, write]
      properties:
        write: {$ref: '#/components/schemas/DocumentWrite'}
        partId: {type: string}
        text: {type: [string, 'null']}
    Quarantine:
      type: object
      required: [id, reason, createdBy, createdAt, byAdmin, documentId, tokenId, since, until, liftedBy, liftedAt, documentDeleted]
      properties:
        documentDeleted: {type: boolean, description: The one document that it covers has been deleted or purged since}
        byAdmin: {type: boolean, description: Only an admin may lift such a one}
        id: {type: string, format: uuid}
        reason: {type: string}
        createdBy: {type: string}
        createdAt: {type: string, format: date-time}
        documentId: {type: [string, 'null']}
        tokenId: {type: [string, 'null'], format: uuid}
        since: {type: [string, 'null'], format: date-time}
        until: {type: [string, 'null'], format: date-time}
        liftedBy: {type: [string, 'null']}
        liftedAt: {type: [string, 'null'], format: date-time}
        documentIds: {type: array, items: {type: string}, description: Only when asked for by id}
        documents: {type: array, items: {$ref: '#/components/schemas/ListedDocument'}, description: Those of documentIds}
    ListedDocument:
      type: object
      required: [id, pool, shared, memberId, member, createdAt, deleted, purged]
      properties:
        memberId: {type: string, format: uuid}
        id: {type: string}
        pool: {type: string}
        shared: {type: boolean}
        member: {type: string}
        createdAt: {type: string, format: date-time}
        deleted: {type: boolean}
        purged: {type: boolean, description: A purge of it has begun}
    Purge:
      description: Lists leave out documents and mayRemain
      type: object
      required: [id, reason, createdBy, createdAt, total, verified]
      properties:
        id: {type: string, format: uuid}
        reason: {type: string}
        createdBy: {type: string}
        createdAt: {type: string, format: date-time}
        total: {type: integer}
        verified: {type: integer}
        documents: {type: array, items: {$ref: '#/components/schemas/PurgedDocument'}}
        mayRemain: {type: array, items: {type: string}}
    PurgedDocument:
      type: object
      required: [id, store, state, checkedAt, held, error]
      properties:
        id: {type: string}
        store: {type: string}
        state: {enum: [deleting, refused, checking, still_held, verified]}
        error: {type: [string, 'null'], description: "Why the store refused the latest delete, if it did"}
        checkedAt: {type: [string, 'null'], format: date-time}
        held: {oneOf: [{$ref: '#/components/schemas/Held'}, {type: 'null'}]}
    Held:
      description: What the store still showed at the last read-back
      type: object
      required: [parts, chunks, memories]
      properties:
        parts: {type: integer}
        chunks: {type: integer}
        memories: {type: integer}
    Sweep:
      description: Lists leave out found and unread
      type: object
      required: [id, reason, createdBy, createdAt, includePrivate, state, error, total, checked]
      properties:
        id: {type: string, format: uuid}
        reason: {type: string}
        createdBy: {type: string}
        createdAt: {type: string, format: date-time}
        includePrivate: {type: boolean}
        state: {enum: [running, done, failed, interrupted]}
        error: {type: [string, 'null']}
        total: {type: integer}
        checked: {type: integer}
        found: {type: [array, 'null'], items: {type: string}}
        unread: {type: [array, 'null'], items: {type: string}}
        documents: {type: array, items: {$ref: '#/components/schemas/ListedDocument'}, description: Those of found and unread}
    PrivateLook:
      type: object
      required: [id, reason, createdBy, createdAt, team, memberId, member, kind, documentId]
      properties:
        id: {type: string, format: uuid}
        reason: {type: string}
        createdBy: {type: string}
        createdAt: {type: string, format: date-time}
        team: {type: string}
        memberId: {type: string, format: uuid}
        member: {type: string}
        kind: {enum: [document, search, sweep]}
        documentId: {type: [string, 'null']}
    PrivateLookResult: {oneOf: [{$ref: '#/components/schemas/Reading'}, {$ref: '#/components/schemas/Trace'}]}

# Interlock on one route of an Envoy Gateway named "models".
# Publish the image first: make push IMAGE=registry.example.com/interlock:1
#
# make envoy-gateway runs this file. docs/deploy.md explains the settings.
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata:
  name: coding-agents
  namespace: agents
spec:
  parentRefs:
  - name: models
  rules:
  - backendRefs:
    - {name: litellm, port: 4000}
    # The timeout covers the whole reply, so 0s turns it off.
    timeouts: {request: 0s}
    # This runs after the module, and keeps the identity from the backend.
    filters:
    - type: RequestHeaderModifier
      requestHeaderModifier:
        remove: [x-interlock-token, x-interlock-user, x-interlock-profile]
---
# Takes the user and the profile from a signed token. The token has a header of
# its own, since Authorization carries the backend's key.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: SecurityPolicy
metadata:
  name: developers
  namespace: agents
spec:
  targetRefs:
  - {group: gateway.networking.k8s.io, kind: HTTPRoute, name: coding-agents}
  jwt:
    providers:
    - name: login
      issuer: https://login.example.com
      audiences: [interlock]
      remoteJWKS: {uri: "https://login.example.com/jwks.json"}
      extractFrom:
        headers: [{name: x-interlock-token}]
      claimToHeaders:
      - {claim: sub, header: x-interlock-user}
      - {claim: team, header: x-interlock-profile}
  # Keep this, whatever your authentication. Envoy can serve the route without the
  # module: while it compiles, and for good if it refuses its config. failOpen does
  # not cover that, so this answers 403 to a request that the module has not marked.
  authorization:
    defaultAction: Deny
    rules:
    - {name: seen-by-interlock, action: Allow, cel: "filter_state['wasm.interlock'] == b'1'"}
---
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyExtensionPolicy
metadata:
  name: interlock
  namespace: agents
spec:
  targetRefs:
  - {group: gateway.networking.k8s.io, kind: HTTPRoute, name: coding-agents}
  wasm:
  - name: interlock
    code:
      type: Image
      image: {url: "registry.example.com/interlock:1"}
    # true would let calls through unchecked.
    failOpen: false
    env:
      # From the proxy pod's environment, which the EnvoyProxy below fills.
      hostKeys: [JUDGE_KEY]
    config:
      guard:
        mode: enforce
        profile_header: x-interlock-profile
        profiles:
          onboarding: {mode: monitor}
      log: {identity_header: x-interlock-user}
      # Only for a backend that does not answer Claude Code's check itself.
      safeguards:
        action_safety:
          evaluator: chat
          chat:
            # The route's own backend serves the judge too.
            cluster: httproute/agents/coding-agents/rule/0
            url: http://litellm.agents:4000/v1
            model: NAME
            api_key_env: JUDGE_KEY
---
# A Gateway obeys only its oldest ClientTrafficPolicy. If yours has one, add these settings to it.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: ClientTrafficPolicy
metadata:
  name: models
  namespace: agents
spec:
  targetRefs:
  - {group: gateway.networking.k8s.io, kind: Gateway, name: models}
  # Before authentication, so that no client picks its own name or profile.
  headers:
    earlyRequestHeaders:
      remove: [x-interlock-user, x-interlock-profile]
  # A reply that waits for the judge must fit.
  connection: {bufferLimit: 40Mi}
  http2: {initialStreamWindowSize: 40Mi, initialConnectionWindowSize: 40Mi}
  timeout:
    http: {streamIdleTimeout: 660s}
---
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: BackendTrafficPolicy
metadata:
  name: coding-agents
  namespace: agents
spec:
  targetRefs:
  - {group: gateway.networking.k8s.io, kind: HTTPRoute, name: coding-agents}
  # Each open stream and each question to the judge counts. The default is 1024.
  circuitBreaker: {maxConnections: 10000, maxPendingRequests: 10000, maxParallelRequests: 10000}
---
# Name this in the Gateway, or add its settings to the EnvoyProxy that you have:
#   spec.infrastructure.parametersRef: {group: gateway.envoyproxy.io, kind: EnvoyProxy, name: models}
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyProxy
metadata:
  name: models
  namespace: agents
spec:
  provider:
    type: Kubernetes
    kubernetes:
      envoyDeployment:
        container:
          env:
          # The Secret belongs in the namespace of the proxy's pods, by default envoy-gateway-system.
          - name: JUDGE_KEY
            valueFrom:
              secretKeyRef: {name: interlock-judge, key: key}
  # Shows the start-up line, and allowed calls under log.allowed.
  logging:
    level: {default: warn, wasm: info}
  # proxy-wasm metrics have no labels, so the module writes them into the name
  # (interlock_calls_total.api=messages.verdict=deny) and these lift them out.
  bootstrap:
    type: Merge
    value: |
      stats_config:
        stats_tags:
        - {tag_name: api, regex: '^wasmcustom\..*?(\.api=([^.]+))'}
        - {tag_name: verdict, regex: '^wasmcustom\..*?(\.verdict=([^.]+))'}
        - {tag_name: family, regex: '^wasmcustom\..*?(\.family=([^.]+))'}
        - {tag_name: kind, regex: '^wasmcustom\..*?(\.kind=([^.]+))'}
        - {tag_name: judge, regex: '^wasmcustom\..*?(\.judge=([^.]+))'}
        - {tag_name: outcome, regex: '^wasmcustom\..*?(\.outcome=([^.]+))'}
        - {tag_name: cause, regex: '^wasmcustom\..*?(\.cause=([^.]+))'}
        - {tag_name: chat, regex: '^wasmcustom\..*?(\.chat=([^.]+))'}
        - {tag_name: systemone, regex: '^wasmcustom\..*?(\.systemone=([^.]+))'}
        - {tag_name: mode, regex: '^wasmcustom\..*?(\.mode=([^.]+))'}
        - {tag_name: config, regex: '^wasmcustom\..*?(\.config=([^.]+))'}
        - {tag_name: profile, regex: '^wasmcustom\..*?(\.profile=([^.]+))'}
        - {tag_name: version, regex: '^wasmcustom\..*?(\.version=(.+))$'}

# Interlock on one route of an Envoy Gateway named "models".
# Publish the image first: make push IMAGE=registry.example.com/interlock:1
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
      # From the proxy pod's environment; fill it from a Secret there.
      hostKeys: [JUDGE_KEY]
    config:
      guard: {mode: enforce}
      log: {identity_header: x-user}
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
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: ClientTrafficPolicy
metadata:
  name: models
  namespace: agents
spec:
  targetRefs:
  - {group: gateway.networking.k8s.io, kind: Gateway, name: models}
  # A reply that waits for the judge must fit.
  connection: {bufferLimit: 40Mi}
  http2: {initialStreamWindowSize: 40Mi, initialConnectionWindowSize: 40Mi}
  timeout:
    http: {streamIdleTimeout: 660s}

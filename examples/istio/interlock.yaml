# Interlock on an Istio gateway that carries only coding agents' model traffic.
# Publish the image first: make push IMAGE=registry.example.com/interlock:1
apiVersion: extensions.istio.io/v1alpha1
kind: WasmPlugin
metadata:
  name: interlock
  namespace: agents
spec:
  targetRefs:
  - {group: gateway.networking.k8s.io, kind: Gateway, name: models}
  url: oci://registry.example.com/interlock:1
  # FAIL_OPEN would let calls through unchecked.
  failStrategy: FAIL_RELOAD
  vmConfig:
    env:
    # From the gateway pod's environment; fill it from a Secret there.
    - {name: JUDGE_KEY, valueFrom: HOST}
  pluginConfig:
    guard: {mode: enforce}
    # A client can send any header. Name one in log.identity_header or
    # guard.profile_header only if your authentication sets it on every request.
    # Only for a backend that does not answer Claude Code's check itself.
    safeguards:
      action_safety:
        evaluator: chat
        chat:
          cluster: outbound|443||judge.example.com
          url: https://judge.example.com/v1
          model: NAME
          api_key_env: JUDGE_KEY
---
# These two give the gateway the judge's cluster, over TLS.
apiVersion: networking.istio.io/v1
kind: ServiceEntry
metadata:
  name: judge
  namespace: agents
spec:
  hosts: [judge.example.com]
  exportTo: ["."]
  location: MESH_EXTERNAL
  resolution: DNS
  ports:
  - {number: 443, name: http-judge, protocol: HTTP}
---
apiVersion: networking.istio.io/v1
kind: DestinationRule
metadata:
  name: judge
  namespace: agents
spec:
  host: judge.example.com
  exportTo: ["."]
  trafficPolicy:
    tls: {mode: SIMPLE, sni: judge.example.com, subjectAltNames: [judge.example.com]}

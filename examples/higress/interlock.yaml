# Interlock on a Higress gateway that carries only coding agents' model traffic.
# Publish the image first: make push IMAGE=registry.example.com/interlock:1
#
# Raise these Helm values too. The defaults give up on a reply after 180 s of
# silence, and leave 32 KiB for a reply that waits for a judge:
#   downstream.idleTimeout: 660
#   downstream.connectionBufferLimits: 41943040
#   downstream.http2.initialStreamWindowSize: 41943040
apiVersion: extensions.higress.io/v1alpha1
kind: WasmPlugin
metadata:
  name: interlock
  namespace: higress-system
spec:
  url: oci://registry.example.com/interlock:1
  # FAIL_OPEN would let calls through unchecked.
  failStrategy: FAIL_CLOSE
  # Above ai-proxy's 100, so that Interlock sees the API that the agent speaks.
  priority: 900
  # Use no matchRules: Higress hands them to the module as a key, _rules_,
  # which the module refuses.
  defaultConfig:
    guard: {mode: enforce}
    # A client can send any header, x-mse-consumer too. Name one in log.identity_header
    # or guard.profile_header only if your authentication sets it on every request.
    # Only for a backend that does not answer Claude Code's check itself.
    safeguards:
      action_safety: {evaluator: guard}
